description: "The rule that each MCP server has what its type needs."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  .mcp.json: |
    {"mcpServers": {"notes": {"url": "http://localhost:8000"}}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: mcp-server, file: .mcp.json, line: 1, severity: error}
