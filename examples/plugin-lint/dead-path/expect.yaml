description: "The rule that a skill's references/ and skills/ paths resolve."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Read references/gone.md, and not `references/example.md`.
    Save the names to `references/names.md`.
    Later, read `references/names.md`.
    ## skills/shop/SKILL.md
  skills/greet/examples/shop.md: |
    The shop reads references/prices.md.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: dead-path, file: skills/greet/SKILL.md, line: 4, severity: warning}
