description: "The rule that Markdown links to files resolve."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    See [this](gone.md), [that](SKILL.md#top) and `[not this](code.md)`.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: dead-link, file: skills/greet/SKILL.md, line: 4, severity: warning}
