description: "The rule that an `if` can hold."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "if": "Write|Edit"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-if, file: hooks/hooks.json, line: 1, severity: error}
      - path: hooks/hooks.json
        context:
          names: [hook-if]
          omits: [manifest-name, house-file]
