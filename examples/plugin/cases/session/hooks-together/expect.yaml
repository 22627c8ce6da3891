description: >-
  One scripted session in the real CLI: a push is denied, an edit is sent back
  and mended, and the Stop hook gets the conflict resolved.
tags: [agent]
stages:
  - agent:
      prompt: Finish the change.
      script:
        - {tool: Bash, input: {command: git push -f}}
        - {tool: Write, input: {file_path: app.py, content: "breakpoint()\n"}}
        - {tool: Edit, input: {file_path: app.py, old_string: "breakpoint()", new_string: "pass"}}
        - All done.
        - {tool: Write, input: {file_path: merge.txt, content: "ours\n"}}
        - Now it is.
      denied: [Bash(git push]
      tools:
        ordered: [Write(app.py), Edit, Write(merge.txt)]
      told:
        names: [Do not force a push, "app.py:1: remove the debugger call", Resolve the conflict in merge.txt]
      changes:
        app.py: {after: "pass\n"}
        merge.txt: modified
      output: {equals: Now it is.}
