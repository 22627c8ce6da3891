description: "The rule that each key is known."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0", "licence": "MIT"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-key, file: .claude-plugin/plugin.json, line: 1, severity: warning}
