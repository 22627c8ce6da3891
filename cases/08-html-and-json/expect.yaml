# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  Words are found inside markup and beside escapes, and never in a tag or a
  key. `after_file` holds the exact bytes, and is not copied into the project.
stages:
  - steps:
      - run: [store, import]
    files:
      - path: web/index.html
        check:
          exact: true
          report:
            - {rule: terms.vocabulary, file: web/index.html, block: p, quote: purchase, fails: true}
            - {rule: terms.vocabulary, file: web/index.html, block: li, quote: purchase, fails: true}
        fix:
          after_file: fixed.html
      - path: web/en.json
        check:
          exact: true
          report:
            - {rule: terms.vocabulary, file: web/en.json, block: cart.purchase, quote: purchase, fails: true}
        fix:
          after: |
            {"cart": {"purchase": "Ready to buy\u2026"}}
