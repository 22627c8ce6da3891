description: The call arrives on stdin. A guard that looks for it in a variable allows everything.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      xfail:
        reason: there is no TOOL_INPUT
        only: [blocks]
        issue: https://github.com/aovestdipaperino/tokensave/pull/166
