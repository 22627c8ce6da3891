description: "The rule that the plugin's root is in double quotes."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/run.sh --all"}]}]}}
  run.sh: |
    #!/bin/sh
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-root-unquoted, file: hooks/hooks.json, line: 1, severity: warning}
        fix:
          failing: 0
          changes:
            hooks/hooks.json:
              after: |
                {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/run.sh\" --all"}]}]}}
