description: "The rule that no key of a group or handler is misspelt, misplaced or without its effect."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "timout": 5}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-key, file: hooks/hooks.json, line: 1, severity: warning}
