description: "The rule that each /plugin:name is a skill, a command, an agent or a workflow."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  skills/greet/SKILL.md: |
    ---
    description: Use when greeting.
    ---
    Say hello.
  help.csv: |
    /demo:greet,Greets
    /demo:great,Is gone
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: unknown-skill, file: help.csv, line: 2, severity: warning}
