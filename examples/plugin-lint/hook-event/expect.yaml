description: "The rule that no event is misspelt."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreTooluse": [{"hooks": [{"type": "command", "command": "true"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-event, file: hooks/hooks.json, line: 1, severity: error}
