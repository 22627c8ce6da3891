version: 1
target: semgrep
ruleset: rules
