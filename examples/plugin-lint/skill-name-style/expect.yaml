description: "The rule that the name is in kebab-case, with no reserved word or XML tag."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/claude-tips/SKILL.md: |
    ---
    name: claude-tips
    description: Tips.
    ---
    Say hello.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: skill-name-style, file: skills/claude-tips/SKILL.md, line: 2, severity: warning}
