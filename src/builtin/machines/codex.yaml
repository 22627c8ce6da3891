description: Codex, with instructions and MCP servers
options: {version: 0.147.0, authenticated: true, instructions: none}
parts:
  - shims:
      codex:
        - {args: [--version], stdout: "codex-cli $version\n"}
    home:
      # The same text as in claude-code, so that the two compose.
      agents/AGENTS.md: "# Shared instructions\n\nRun the tests before you finish.\n"
      .codex/AGENTS.md: "# Personal instructions\n\nExplain each change.\n"
      .codex/config.toml: |
        [mcp_servers.files]
        command = "npx"
        args = ["-y", "example-files-server"]

        [mcp_servers.search]
        url = "https://search.example.com/mcp"
        bearer_token_env_var = "SEARCH_TOKEN"

        [mcp_servers.tickets]
        command = "npx"
        args = ["example-tickets"]

        [mcp_servers.retired]
        command = "retired-server"
        enabled = false

        [projects."<WORKSPACE>"]
        trust_level = "trusted"
  - when: {authenticated: true}
    shims:
      codex: [{args: [login, status], stdout: "Logged in using ChatGPT\n"}]
  - when: {authenticated: false}
    shims:
      codex: [{args: [login, status], stdout: "Not logged in\n", exit: 1}]
  - when: {instructions: root}
    project:
      AGENTS.md: &root "# Project instructions\n\nBuild it with make.\n"
  - when: {instructions: override}
    project:
      AGENTS.md: *root
      AGENTS.override.md: "# Override\n\nDo not build it.\n"
  - when: {instructions: nested}
    project:
      AGENTS.md: *root
      .git: "gitdir: elsewhere\n"
      packages/app/AGENTS.md: "# App\n\nStart it with make run.\n"
