description: In Copilot CLI, exit 2 does not keep the agent going.
agents: [claude-code, copilot-cli]
stages:
  - hook:
      event: Stop
      blocks: true
      xfail:
        reason: exit 2 blocks only before a tool
        agents: [copilot-cli]
