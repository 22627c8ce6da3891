description: "The rule that a skill has the house's sections."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    ## Process
  gateproof.yaml: |
    lint: {skills: {sections: [Process, Output]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-section, file: skills/greet/SKILL.md, line: 1, severity: error}
      - path: skills/greet/SKILL.md
        context:
          names: [house-section]
          omits: [manifest-name, house-file]
