description: "The rule that the frontmatter parses."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: [open
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: frontmatter-syntax, file: skills/greet/SKILL.md, line: 2, severity: warning}
