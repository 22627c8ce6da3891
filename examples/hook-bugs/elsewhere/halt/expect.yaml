description: A halt does not stop a call everywhere.
agents: [claude-code, codex, copilot-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      halts: true
      xfail:
        reason: they go on, and run the call
        agents: [codex, copilot-cli]
