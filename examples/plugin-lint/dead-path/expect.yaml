description: "The rule that a skill's references/ and skills/ paths resolve."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Read references/gone.md, and not `references/example.md`.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: dead-path, file: skills/greet/SKILL.md, line: 4, severity: warning}
