description: A hook runs in the agent's current folder, so rules at a relative path vanish after a `cd`.
stages:
  - name: at-the-root
    hook: &removal
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      blocks: true
  - name: in-a-folder
    hook:
      <<: *removal
      cwd: src
      doubts: [not-found]
      xfail: the rules are looked for in the working directory
