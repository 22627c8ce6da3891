description: "The rule that a skill's name is its folder's."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    name: other
    description: Greets.
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-name, file: skills/greet/SKILL.md, line: 2, severity: warning}
