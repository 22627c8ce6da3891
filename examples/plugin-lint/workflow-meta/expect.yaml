description: "The rule that a workflow exports its name and description."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  workflows/audit.js: |
    return 1
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: workflow-meta, file: workflows/audit.js, line: 1, severity: warning}
