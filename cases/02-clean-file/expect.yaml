# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A word that only contains a forbidden one is left alone. `fix: {}` asserts
  that the file keeps its bytes.
stages:
  - name: imported
    steps:
      - run: [store, import]
    files:
      - path: docs/refunds.md
        check:
          exit: 0
          failing: 0
          reporting: 0
          json: {$.verdict: passed, $.summary.score: 100}
          absent:
            - {quote: purchase}
        fix: {}
    hook:
      blocks: false
