description: "The rule that a skill writes its name."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Say hello.
  gateproof.yaml: |
    lint: {skills: {require_name: true}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-skill-name, file: skills/greet/SKILL.md, line: 1, severity: error}
