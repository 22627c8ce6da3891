description: "The rule that a skill is within 500 lines."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Say hello.
stages:
  - steps:
      - sh: seq 500 >> skills/greet/SKILL.md
    files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-lines, file: skills/greet/SKILL.md, line: 501, severity: warning}
