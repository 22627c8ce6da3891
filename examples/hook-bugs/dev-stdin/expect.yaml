description: Stdin is a socket, which on Linux cannot be opened as /dev/stdin. Piping into the script hides this.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
      doubts: [crash-text]
      xfail:
        reason: /dev/stdin cannot be opened
        only: [blocks]
        issue: https://github.com/danielmiessler/LifeOS/issues/2172
