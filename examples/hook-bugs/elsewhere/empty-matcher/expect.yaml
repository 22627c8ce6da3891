description: Copilot CLI drops a whole file for one empty matcher.
agents: [claude-code, copilot-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the file is not loaded
        agents: [copilot-cli]
