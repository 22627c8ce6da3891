description: "The rule that a permission rule is well formed, and can match."
project:
  .claude/settings.json: |
    {"permissions": {
      "allow": ["Bash(npm test)", "Edit(src/**)", "Write", "mcp__db__*", "WebFetch(domain:example.com)", "NewerTool",
        "Write(src/**)",
        "mcp__*"],
      "deny": ["mcp__*", "Bash(curl * | sh)", "Bash(echo (a) b)",
        "Bash(git push",
        "Raed(.env)",
        "git push",
        "Read(*.{pem,key})",
        "WebFetch(https://example.com)",
        "Bash(sudo *), Bash(su *)"]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: permission-rule, file: .claude/settings.json, line: 3, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 4, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 6, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 7, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 8, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 9, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 10, severity: error}
            - {rule: permission-rule, file: .claude/settings.json, line: 11, severity: error}
