description: A permission rule is not a matcher, and an `if` holds only one rule.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      xfail:
        reason: neither hook can fire
        only: [blocks, fires]
        issue: https://github.com/bendrucker/claude/pull/1155
