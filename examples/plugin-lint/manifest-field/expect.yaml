description: "The rule that each field has the right type."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0", "author": "demo"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-field, file: .claude-plugin/plugin.json, line: 1, severity: warning}
