description: "The rule that the manifest is JSON."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo",}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-syntax, file: .claude-plugin/plugin.json, line: 1, severity: error}
