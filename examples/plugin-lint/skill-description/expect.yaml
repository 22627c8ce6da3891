description: "The rule that there is a description, within 1,024 characters and with no XML tag."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    name: greet
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-description, file: skills/greet/SKILL.md, line: 1, severity: warning}
