description: Without quotes, the root falls apart at its first space and the guard fails open.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      xfail:
        reason: the root is not quoted
        only: [blocks, valid]
        issue: https://github.com/anthropics/claude-plugins-official/issues/1565
