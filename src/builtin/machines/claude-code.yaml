description: Claude Code, with instructions, settings and MCP servers
options: {version: 2.1.233, authenticated: true}
parts:
  - shims:
      claude:
        - {args: [--version], stdout: "$version (Claude Code)\n"}
      npx: [{args: []}]
      project-docs-server: [{args: []}]
    home:
      agents/AGENTS.md: "# Shared instructions\n\nRun the tests before you finish.\n"
      .claude/CLAUDE.md: |
        # Personal instructions

        @~/agents/AGENTS.md
        @team.md

        Neither `@in-code.md` nor name@example.com is an import.
      .claude/team.md: "# Team\n\nKeep commits small.\n"
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(git status)"]}}
      .claude.json: |
        {
          "mcpServers": {
            "files": {"type": "stdio", "command": "npx", "args": ["-y", "example-files-server"]},
            "search": {"type": "http", "url": "https://search.example.com/mcp", "headers": {"Authorization": "Bearer dummy-token"}},
            "events": {"type": "sse", "url": "https://events.example.com/sse"}
          },
          "projects": {
            "<WORKSPACE>": {
              "mcpServers": {"tickets": {"type": "stdio", "command": "npx", "args": ["example-tickets"], "env": {"TICKETS_KEY": "dummy-key"}}}
            }
          }
        }
    project:
      CLAUDE.md: "# Project instructions\n\n@docs/project.md\n"
      docs/project.md: "# Project\n\nBuild it with make.\n"
      .mcp.json: |
        {"mcpServers": {"project-docs": {"command": "project-docs-server"}}}
  - when: {authenticated: true}
    shims:
      claude: [{args: [auth, status], stdout: "{\"loggedIn\":true}\n"}]
  - when: {authenticated: false}
    shims:
      claude: [{args: [auth, status], stdout: "{\"loggedIn\":false}\n", exit: 1}]
