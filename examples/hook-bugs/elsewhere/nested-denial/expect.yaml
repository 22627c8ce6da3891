description: Gemini CLI does not read Claude Code's denial, even with exit 2.
agents: [claude-code, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: only a top-level `decision` counts
        agents: [gemini-cli]
