description: Gemini CLI has names of its own for events.
agents: [claude-code, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the event is called BeforeTool
        agents: [gemini-cli]
