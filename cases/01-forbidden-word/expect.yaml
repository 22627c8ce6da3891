# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  The smallest useful case. A forbidden word fails the check, the fix replaces
  it, and the context names the rule.
stages:
  - name: imported
    steps:
      - run: [store, import]
    files:
      - path: docs/orders.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: terms.vocabulary, file: docs/orders.md, block: orders/p, quote: purchase, fails: true}
        fix:
          failing: 0
          after: |
            # Orders

            You can buy a ticket at the door.
        context:
          names: ['buy, not "purchase"']
