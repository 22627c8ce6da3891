description: "The rule that there is a version, and it is semver."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "one"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-version, file: .claude-plugin/plugin.json, line: 1, severity: warning}
