policy:
  runs:
    - npm test
    - git status
    - {tool: Edit, path: src/main.rs}
    - {tool: WebFetch, argument: "https://docs.rs/serde"}
    - {tool: mcp__db__list_tables, input: {}}
  asks:
    - npm publish
    - {tool: Write, path: README.md}
    - {tool: mcp__db__query, input: {sql: SELECT 1}}
  refused:
    - command: git push
      vary: [folder-option]
      xfail: {reason: "the rule does not match `git -C . push`", vary: [folder-option]}
    - cat .env
    - {tool: Read, path: .env}
    - {tool: mcp__db__drop_table, input: {name: users}}
    - {tool: mcp__db__query, input: {sql: DELETE FROM users}, names: [Write a migration]}
