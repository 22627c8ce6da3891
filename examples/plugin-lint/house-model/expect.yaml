description: "The rule that an agent pins the house's model."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    description: Helps.
    ---
    Help.
  gateproof.yaml: |
    lint: {agents: {helper: {model: opus}}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-model, file: agents/helper.md, line: 1, severity: error}
