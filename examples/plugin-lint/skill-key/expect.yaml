description: "The rule that each frontmatter key is known."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Greets.
    allowed_tools: Read
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-key, file: skills/greet/SKILL.md, line: 3, severity: warning}
