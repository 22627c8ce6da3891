description: "The rule that the plugin has a manifest."
project:
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-missing, file: .claude-plugin/plugin.json, line: 1, severity: warning}
