# yaml-language-server: $schema=../../schema/expect.schema.json
description: Each row is a case of its own, and the files beside this one are in every row's project.
defaults:
  path: docs/page.md
  steps:
    - run: [store, import]
  check: {exact: true}
rows:
  clean:
    source: |
      We buy tickets.
    fix: {}
  forbidden:
    source: |
      We purchase tickets.
    check:
      report:
        - {rule: terms.vocabulary, file: docs/page.md, block: p, quote: purchase, fails: true}
    fix:
      after: |
        We buy tickets.
  part-of-a-word:
    source: |
      A repurchase is rare.
    fix: {}
