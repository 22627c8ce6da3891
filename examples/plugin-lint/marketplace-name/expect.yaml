description: "The rule that an entry has its plugin's name."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .claude-plugin/marketplace.json: |
    {"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "other", "source": "./"}]}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: marketplace-name, file: .claude-plugin/marketplace.json, line: 1, severity: warning}
