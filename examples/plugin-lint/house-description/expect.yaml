description: "The rule that a description starts with the house's prefix."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Greets.
    ---
    Say hello.
  gateproof.yaml: |
    lint: {skills: {description_prefix: Use when}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-description, file: skills/greet/SKILL.md, line: 2, severity: error}
