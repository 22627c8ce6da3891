description: "The rule that no value makes Claude Code refuse the manifest or the settings."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0", "userConfig": {
      "api-key": {"type": "string", "title": "Key", "description": "The key."},
      "count": {"type": "integer", "title": "Count", "description": "How many."},
      "level": {"type": "string", "title": "Level"}}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: schema, file: .claude-plugin/plugin.json, line: 2, severity: error}
            - {rule: schema, file: .claude-plugin/plugin.json, line: 3, severity: error}
            - {rule: schema, file: .claude-plugin/plugin.json, line: 4, severity: error}
