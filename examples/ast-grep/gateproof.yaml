version: 1
target: ast-grep
ruleset: rules
