# yaml-language-server: $schema=../schema/gateproof.schema.json
version: 1
target:
  extends: kapi
  # The sample gate. `make gate-conformance` builds it; BIN= or --bin names another.
  bin: ../target/debug/examples/wordgate
