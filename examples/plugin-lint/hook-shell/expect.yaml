description: "The rule that a command needs no more than /bin/sh."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "[[ -e x ]]"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-shell, file: hooks/hooks.json, line: 1, severity: warning}
