description: Gemini CLI counts a timeout in milliseconds.
agents: [claude-code, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the hook is ended after 10 ms
        agents: [gemini-cli]
