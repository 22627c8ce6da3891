description: "The rule that a matcher can fire."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"matcher": "Edit|write", "hooks": [{"type": "command", "command": "true"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-matcher, file: hooks/hooks.json, line: 1, severity: error}
        fix:
          failing: 0
          changes:
            hooks/hooks.json:
              after: |
                {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "true"}]}]}}
