description: "The rule that each local source is a folder inside the marketplace."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .claude-plugin/marketplace.json: |
    {"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "demo", "source": "./gone"}]}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: marketplace-source, file: .claude-plugin/marketplace.json, line: 1, severity: error}
