description: "The rule that there is no forbidden file."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  tests/run.sh: |
    true
  gateproof.yaml: |
    lint: {forbidden_files: ["tests/*.sh"]}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-file, file: tests/run.sh, line: 1, severity: error}
