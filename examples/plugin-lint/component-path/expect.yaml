description: "The rule that component paths start with ./, stay inside and exist."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0", "skills": "./gone"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: component-path, file: .claude-plugin/plugin.json, line: 1, severity: error}
