description: "The rule that an agent has the required tools and no forbidden one."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    description: Helps.
    tools: Read, Write
    ---
    Help.
  gateproof.yaml: |
    lint: {agents: {helper: {required_tools: [Read], forbidden_tools: [Write]}}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-tools, file: agents/helper.md, line: 4, severity: error}
