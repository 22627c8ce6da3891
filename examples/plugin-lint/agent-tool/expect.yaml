description: "The rule that its tools are known."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  agents/helper.md: |
    ---
    name: helper
    description: Helps.
    tools: Read, Bash(git add, git commit), Reed
    ---
    Help.
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: agent-tool, file: agents/helper.md, line: 4, severity: warning}
      - path: agents/helper.md
        context:
          names: [agent-tool]
          omits: [manifest-name, house-file]
