description: "The rule that each key is known, and not one that plugins ignore."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    description: Helps.
    permissionMode: plan
    ---
    Help.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: agent-key, file: agents/helper.md, line: 4, severity: warning}
