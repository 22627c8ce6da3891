project:
  .claude/settings.json: '{"permissions": {"allow": ["Bash(npm test)"], "deny": ["Read(.env)"]}}'
policy:
  runs: [npm test]
  asks: [{command: npm publish, mode: default}]
  refused: [{tool: Read, path: .env}]
