description: Only Claude Code reads a matcher with commas as a list.
agents: [claude-code, codex, copilot-cli]
stages:
  - hook:
      event: PreToolUse
      edit: {path: .env, content: "KEY=1\n"}
      blocks: true
      xfail:
        reason: the matcher is a regular expression there
        agents: [codex, copilot-cli]
