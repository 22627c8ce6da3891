description: Codex and Gemini CLI have files of their own.
agents: [claude-code, codex, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: they do not read .claude/settings.json
        agents: [codex, gemini-cli]
