description: "The rule that an agent has a description."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    ---
    Help.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: agent-description, file: agents/helper.md, line: 1, severity: warning}
