description: "The rule that an entry has its plugin's version, and the marketplace's is semver."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .claude-plugin/marketplace.json: |
    {"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "demo", "source": "./", "version": "2.0.0"}]}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: marketplace-version, file: .claude-plugin/marketplace.json, line: 1, severity: warning}
