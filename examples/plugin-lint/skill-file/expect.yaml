description: "The rule that a skill's file is called SKILL.md."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/skill.md: |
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
            - {rule: skill-file, file: skills/greet/skill.md, line: 1, severity: error}
