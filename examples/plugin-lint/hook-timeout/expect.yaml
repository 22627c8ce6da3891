description: "The rule that a timeout is in seconds, not milliseconds."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "timeout": 30000}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-timeout, file: hooks/hooks.json, line: 1, severity: warning}
