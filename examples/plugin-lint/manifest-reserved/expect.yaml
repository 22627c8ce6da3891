description: "The rule that the name does not pass for one of Anthropic's own."
project:
  .claude-plugin/plugin.json: |
    {"name": "claude-tools", "version": "1.0.0"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-reserved, file: .claude-plugin/plugin.json, line: 1, severity: error}
