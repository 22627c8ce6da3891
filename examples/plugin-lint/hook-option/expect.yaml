description: "The rule that a plugin's option is declared, and is not in a shell command."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo ${user_config.level}"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-option, file: hooks/hooks.json, line: 1, severity: error}
