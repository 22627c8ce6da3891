description: The agent may not stop on a conflict, and is not held a second time.
stages:
  - name: clean
    hook:
      blocks: false
  - name: conflict
    hook:
      edit: {path: app.py, content: "<<<<<<< HEAD\n"}
      blocks: true
      names: [Resolve the conflict in app.py]
  - name: asked-again
    hook:
      payload: {stop_hook_active: true}
      blocks: false
