description: Codex refuses a hooks file for one key that it does not know.
agents: [claude-code, codex]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the key `$schema` voids the file
        agents: [codex]
