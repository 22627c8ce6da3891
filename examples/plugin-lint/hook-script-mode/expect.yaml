description: "The rule that a script that is run directly is executable."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  hooks/hooks.json: |
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/run.sh\""}]}]}}
  run.sh: |
    #!/bin/sh
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: hook-script-mode, file: hooks/hooks.json, line: 1, severity: error}
        fix:
          failing: 0
          changes:
            run.sh: {after: "#!/bin/sh\n", mode: 755}
