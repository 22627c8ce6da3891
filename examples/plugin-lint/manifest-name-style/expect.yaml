description: "The rule that the name is in kebab-case."
project:
  .claude-plugin/plugin.json: |
    {"name": "MyDemo", "version": "1.0.0"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-name-style, file: .claude-plugin/plugin.json, line: 1, severity: warning}
