description: A debugger call is sent back, whether it arrives by Write or by Edit.
stages:
  - name: write
    hook:
      event: edit
      edit: {path: new.py, content: "breakpoint()\n"}
      blocks: true
      names: ["new.py:1: remove the debugger call"]
  - name: edit
    hook:
      event: edit
      edit: {path: app.py, append: "breakpoint()\n"}
      blocks: true
      names: ["app.py:2"]
  - name: mended
    hook:
      event: edit
      edit: {path: app.py, replace: {old: "breakpoint()", new: "print(total)"}}
      blocks: false
