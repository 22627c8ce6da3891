# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A fix of the whole project rewrites every source file and no translation.
  `changes` lists the other files that it may touch.
tags: [project]
stages:
  - steps:
      # In a checkout, the mode depends on the umask.
      - sh: chmod 644 docs/cafe.md
      - run: [store, import]
    files:
      - path: .
        check:
          failing: 2
          reporting: 0
          report:
            - {rule: terms.vocabulary, file: docs/bar.md, block: bar/p, quote: menu}
            - {rule: terms.vocabulary, file: docs/cafe.md, block: cafe/p, quote: menu}
      - path: docs/bar.md
        fix:
          args: []
          exit: 0
          after: |
            # Bar

            Ask for the list.
          changes:
            docs/cafe.md: {after: "# Cafe\n\nThe list changes daily.\n", mode: 644}
          unchanged: [docs/fr/bar.md]
