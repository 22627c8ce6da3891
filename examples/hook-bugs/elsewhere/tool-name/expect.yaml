description: Gemini CLI has names of its own for tools.
agents: [claude-code, gemini-cli]
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      argument: rm -rf build
      blocks: true
      xfail:
        reason: the tool is called run_shell_command
        agents: [gemini-cli]
