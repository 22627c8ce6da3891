description: "The rule that no file holds a forbidden text."
project:
  .claude-plugin/plugin.json: |
    {"name": "demo", "version": "1.0.0"}
  tests/a.ts: |
    import { test } from "bun:test"
  gateproof.yaml: |
    lint: {forbidden_text: {"tests/**": ["bun:"]}}
stages:
  - files:
      - path: .
        check:
          exact: true
          report:
            - {rule: house-text, file: tests/a.ts, line: 1, severity: error}
