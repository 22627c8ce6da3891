version: 1
target: oxlint
