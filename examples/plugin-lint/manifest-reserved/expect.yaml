description: "The rule that the name does not pass for one of Anthropic's own."
project:
  .claude-plugin/plugin.json: |
    {"name": "claude-tools", "version": "1.0.0"}
  shop/.claude-plugin/marketplace.json: |
    {"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "claude-notes", "source": {"source": "github"}}]}
  theirs/.claude-plugin/marketplace.json: |
    {"name": "claude-plugins-official", "owner": {"name": "Them"}, "plugins": [{"name": "claude-notes", "source": "./notes"}]}
  theirs/notes/.claude-plugin/plugin.json: |
    {"name": "claude-notes", "version": "1.0.0", "icon": "./icon.png"}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: manifest-reserved, file: .claude-plugin/plugin.json, line: 1, severity: error}
      - path: shop
        check:
          exact: true
          report:
            - {rule: manifest-reserved, file: shop/.claude-plugin/marketplace.json, line: 1, severity: error}
      - path: theirs
        check: {exact: true, report: []}
