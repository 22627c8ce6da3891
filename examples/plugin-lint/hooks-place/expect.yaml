description: "The rule that hooks are in hooks/hooks.json, inside a `hooks` wrapper."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"Stop": []}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hooks-place, file: hooks/hooks.json, line: 1, severity: error}
