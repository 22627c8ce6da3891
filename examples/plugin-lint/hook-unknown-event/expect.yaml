description: "The rule that each event is one that gateproof knows."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"WeatherChanged": [{"hooks": [{"type": "command", "command": "true"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-unknown-event, file: hooks/hooks.json, line: 1, severity: warning}
