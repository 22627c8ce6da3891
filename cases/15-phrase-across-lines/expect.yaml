# yaml-language-server: $schema=../../schema/expect.schema.json
description: A phrase should be found even where the line wraps in the middle of it.
stages:
  - steps:
      - run: [store, import]
    files:
      - path: docs/parking.md
        check:
          report:
            - {rule: terms.vocabulary, file: docs/parking.md, block: parking/p, quote: prior to, fails: true}
            - block: "parking/p#2"
              xfail: a line break is not read as a space
          exact: true
