description: The Bash guard denies, asks, or keeps quiet. No command is really run.
stages:
  - name: forced
    hook:
      event: PreToolUse
      tool: Bash
      input: {command: git push origin main --force}
      permission: deny
      names: [use --force-with-lease]
  - name: recursive
    hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      permission: ask
      user: {names: [removes a whole folder]}
  - name: harmless
    hook:
      event: PreToolUse
      tool: Bash
      input: {command: git push --force-with-lease}
      blocks: false
