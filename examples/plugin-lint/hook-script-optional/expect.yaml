description: "The rule that a script whose failure is ignored exists."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/own.sh\" || true"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-script-optional, file: hooks/hooks.json, line: 1, severity: warning}
