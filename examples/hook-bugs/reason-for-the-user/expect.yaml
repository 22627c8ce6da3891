description: A `systemMessage` is shown to the user alone, so the model is never told why.
stages:
  - hook:
      event: PreToolUse
      tool: Bash
      input: {command: rm -rf build}
      permission: deny
      user: {names: [No recursive removal]}
      names: [No recursive removal]
      xfail:
        reason: the reason is in systemMessage
        only: [names]
