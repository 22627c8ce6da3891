description: Codex refuses an answer for one key that it does not take.
agents: [claude-code, codex]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the key `suppressOutput` voids the denial
        agents: [codex]
