description: "The rule that the plugin has a name without spaces."
project:
  .claude-plugin/plugin.json: |
    {"name": "my demo", "version": "1.0.0"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-name, file: .claude-plugin/plugin.json, line: 1, severity: error}
