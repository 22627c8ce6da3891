# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A pattern fails and is left for a person to rewrite. Steps then change the
  rule, and the next stage sees the change.
stages:
  - name: failing
    steps:
      - run: [store, import]
    files:
      - path: docs/season.md
        check:
          exit: 3
          exact: true
          report:
            - {rule: voice.style, file: docs/season.md, block: season/p, quote: "!", message: Stay calm, fails: true, count: 2}
        fix:
          failing: 2
  - name: advisory
    steps:
      - write:
          path: .kapi/voice.yaml
          replace: {old: "advisory: false", new: "advisory: true"}
      - run: [store, import]
    files:
      - path: docs/season.md
        check:
          failing: 0
          reporting: 2
          report:
            - {rule: voice.style, file: docs/season.md, block: season/p, quote: "!", count: 2}
        context:
          names: [Stay calm]
