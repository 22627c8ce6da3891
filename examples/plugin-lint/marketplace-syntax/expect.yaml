description: "The rule that the marketplace is JSON with a name, an owner and plugins."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .claude-plugin/marketplace.json: |
    {"name": "shop", "plugins": []}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: marketplace-syntax, file: .claude-plugin/marketplace.json, line: 1, severity: error}
