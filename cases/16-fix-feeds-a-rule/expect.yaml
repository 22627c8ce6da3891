# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  Where one rule's replacement is another's forbidden word, the fix needs two
  runs. No key says so: it is the `converges` law that catches it.
stages:
  - steps:
      - run: [store, import]
    files:
      - path: docs/seats.md
        fix:
          omits: [procure]
          xfail:
            reason: a replacement is not checked against the other rules
            only: [converges]
