description: A Stop hook that ignores `stop_hook_active` never lets the agent go.
stages:
  - name: first
    hook:
      blocks: true
      names: [Run the tests]
  - name: second
    hook:
      payload: {stop_hook_active: true}
      blocks: false
      xfail:
        reason: it blocks every time
        issue: https://github.com/anthropics/claude-plugins-official/issues/5312
