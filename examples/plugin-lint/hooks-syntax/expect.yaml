description: "The rule that the hooks file is JSON."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hooks-syntax, file: hooks/hooks.json, line: 2, severity: error}
