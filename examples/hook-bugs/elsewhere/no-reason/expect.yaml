description: A denial needs a reason in Codex.
agents: [claude-code, codex]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: Codex drops a denial without a reason
        agents: [codex]
