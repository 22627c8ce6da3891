description: "The rule that a skill has only the house's keys."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    model: opus
    ---
  gateproof.yaml: |
    lint: {skills: {allowed_keys: [name, description]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-skill-key, file: skills/greet/SKILL.md, line: 3, severity: error}
