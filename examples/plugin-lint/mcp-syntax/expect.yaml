description: "The rule that the file of MCP servers is JSON."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .mcp.json: |
    {"mcpServers": {notes}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: mcp-syntax, file: .mcp.json, line: 1, severity: error}
