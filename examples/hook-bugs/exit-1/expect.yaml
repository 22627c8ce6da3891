description: A guard that exits 1 looks as if it blocks, and does not.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      xfail:
        reason: only exit 2 blocks
        only: [blocks, valid]
        issue: https://github.com/anthropics/claude-code/issues/44707
