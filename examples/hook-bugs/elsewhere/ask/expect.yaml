description: A guard that asks the user stops nothing in Codex.
agents: [claude-code, codex]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: Codex does not support `ask`, and runs the call
        agents: [codex]
