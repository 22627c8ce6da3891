description: An edit has a `file_path` in Claude Code and Gemini CLI only.
agents: [claude-code, codex, copilot-cli]
stages:
  - hook:
      event: PreToolUse
      edit: {path: .env, content: "KEY=1\n"}
      blocks: true
      xfail:
        reason: the hook finds no `file_path`
        agents: [codex, copilot-cli]
