description: "The rule that a skill or agent is within the house's line budget."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Say hello.
  gateproof.yaml: |
    lint: {skills: {max_lines: 3}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-lines, file: skills/greet/SKILL.md, line: 4, severity: error}
