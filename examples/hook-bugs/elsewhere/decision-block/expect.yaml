description: Before a tool, Copilot CLI reads only a `permissionDecision`.
agents: [claude-code, copilot-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: it passes over a top-level `decision`
        agents: [copilot-cli]
