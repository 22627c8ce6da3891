description: "The rule that a matcher is not ignored, and names what it can match."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"Stop": [{"matcher": "Write", "hooks": [{"type": "command", "command": "true"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-matcher-idle, file: hooks/hooks.json, line: 1, severity: warning}
