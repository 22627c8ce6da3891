description: "The rule that its model is known."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    description: Helps.
    model: sonet
    ---
    Help.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: agent-model, file: agents/helper.md, line: 4, severity: warning}
