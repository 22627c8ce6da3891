description: Exit 2 needs some text.
agents: [claude-code, codex, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: exit 2 counts only with a reason
        agents: [codex, gemini-cli]
