description: "The rule that `context` is `inline` or `fork`."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    context: forked
    ---
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-context, file: skills/greet/SKILL.md, line: 3, severity: warning}
