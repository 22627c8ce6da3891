description: "The rule that Claude Code can read the frontmatter at all."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/reviewer.md: |
    ---
    name: reviewer
    description: "Strict" and quick.
    ---
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: frontmatter-dropped, file: agents/reviewer.md, line: 3, severity: error}
