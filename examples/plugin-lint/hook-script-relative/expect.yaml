description: "The rule that a plugin's script is not named from the working directory."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh run.sh"}]}]}}
  run.sh: |
    #!/bin/sh
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-script-relative, file: hooks/hooks.json, line: 1, severity: error}
