description: "The rule that a command uses no variable that Claude Code does not set."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo $CLAUDE_TOOL_INPUT"}]}]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-variable, file: hooks/hooks.json, line: 1, severity: warning}
