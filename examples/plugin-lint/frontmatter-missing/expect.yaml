description: "The rule that a skill or agent has frontmatter."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: frontmatter-missing, file: skills/greet/SKILL.md, line: 1, severity: warning}
