description: "The rule that the plugin's root is written so that it is expanded."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh '${CLAUDE_PLUGIN_ROOT}/run.sh'"}]}]}}
  run.sh: |
    #!/bin/sh
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-root-literal, file: hooks/hooks.json, line: 1, severity: error}
