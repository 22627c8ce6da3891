# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A forbidden word that starts a sentence is found, but its replacement loses
  the capital. The xfail covers `after` alone, so `failing` must still hold.
stages:
  - steps:
      - run: [store, import]
    files:
      - path: docs/tickets.md
        check:
          exact: true
          read_only: true
          report:
            - {rule: terms.vocabulary, file: docs/tickets.md, block: tickets/p, quote: Purchase, fails: true}
        fix:
          failing: 0
          after: |
            # Tickets

            Buy early.
          xfail:
            reason: the replacement is written in lower case
            only: [after]
