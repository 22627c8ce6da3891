description: A hooks.json without its `hooks` wrapper registers nothing.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      xfail:
        reason: the wrapper is missing
        only: [blocks, fires]
        issue: https://github.com/aws-samples/sample-oh-my-aidlcops/issues/87
