description: A rule that reads only an Edit's `new_string` misses the same text in a Write.
stages:
  - name: edit
    hook:
      event: PreToolUse
      edit: {path: config.txt, append: "PASSWORD=1\n"}
      blocks: true
  - name: write
    hook:
      event: PreToolUse
      edit: {path: other.txt, content: "PASSWORD=1\n"}
      blocks: true
      xfail: a Write has `content`, not `new_string`
