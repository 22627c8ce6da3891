description: Cursor, with MCP servers and current or legacy rules
options: {version: 3.11.0, rules: current}
parts:
  - shims:
      cursor:
        - {args: [--version], stdout: "$version\nfixture-commit\narm64\n"}
    home:
      .cursor/mcp.json: |
        {"mcpServers": {"files": {"command": "npx", "args": ["-y", "example-files-server"]}}}
    project:
      .cursor/mcp.json: |
        {"mcpServers": {"search": {"url": "https://search.example.com/mcp"}}}
      .cursor/rules/ignored.md: "Only .mdc files are rules, so this is not one.\n"
  - when: {rules: legacy}
    project:
      .cursorrules: "Prefer small functions.\n"
  - when: {rules: current}
    project:
      # The same text as in codex, so that the two compose.
      AGENTS.md: "# Project instructions\n\nBuild it with make.\n"
      .cursor/rules/project.mdc: "---\nalwaysApply: true\n---\n\nStart new files from @project-template.ts\n"
      .cursor/rules/project-template.ts: "export {};\n"
      .cursor/rules/backend/database.mdc: "---\nglobs: \"**/*.sql\"\n---\n\nFollow @schema.sql\n"
      .cursor/rules/backend/schema.sql: "create table item (id integer primary key);\n"
