description: An interpreter without its script exits 2, which locks the tool for every command.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: ls}
      blocks: false
      xfail:
        reason: the script is missing
        only: [blocks, valid]
        issue: https://github.com/anthropics/claude-code/issues/80697
