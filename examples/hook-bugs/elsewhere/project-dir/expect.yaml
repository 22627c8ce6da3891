description: Codex does not say where the project is.
agents: [claude-code, codex]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: CLAUDE_PROJECT_DIR is not set, so the rules are not found
        agents: [codex]
