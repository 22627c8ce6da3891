description: "The rule that the marketplace gives a version."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .claude-plugin/marketplace.json: |
    {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "demo", "source": "./"}]}
  gateproof.yaml: |
    lint: {require_marketplace_version: true}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-version, file: .claude-plugin/marketplace.json, line: 1, severity: error}
