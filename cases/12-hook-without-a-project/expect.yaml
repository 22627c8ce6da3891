# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  Laws hold unless a case says otherwise. With its project file gone the hook
  fails open, which breaks `valid`; and no hook is registered for Bash.
stages:
  - name: no-project
    steps:
      - remove: kapi.yaml
    hook:
      blocks: false
      valid: false
      user: {names: [wordgate could not run]}
  - name: other-tool
    hook:
      event: PostToolUse
      tool: Bash
      input: {command: ls}
      fires: false
