description: "The rule that a handler's event runs handlers of its type."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"SessionStart": [{"hooks": [{"type": "prompt", "prompt": "Greet."}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-type, file: hooks/hooks.json, line: 1, severity: error}
