description: "The rule that an agent has a name in kebab-case."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    description: Helps.
    ---
    Help.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: agent-name, file: agents/helper.md, line: 1, severity: warning}
