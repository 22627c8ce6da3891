# gateproof's own linter is a gate too. There is one case for each of its rules.
version: 1
target:
  extends: gateproof-lint
  bin: ../../target/debug/gateproof
