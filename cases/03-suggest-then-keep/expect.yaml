# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  An agent's note only reports. Once a person keeps it, it fails, and so do
  the usual misspellings of the name.
stages:
  - name: suggested
    steps:
      - actor: agent
        kapi: [context, note, --term, Box office, --instead-of, Ticket desk, --seen-in, docs/visit.md]
    files:
      - path: docs/visit.md
        check:
          failing: 0
          reporting: 2
          report:
            - {rule: terms.vocabulary, file: docs/visit.md, block: visit/p, quote: Ticket desk, fails: false, suggested: true}
            - {rule: terms.vocabulary, file: docs/visit.md, block: "visit/p#2", quote: BoxOffice, fails: false, suggested: true}
        fix: {}
  - name: kept
    steps:
      - keep: Write Box office, not Ticket desk, Box-office, Boxoffice or BoxOffice.
    files:
      - path: docs/visit.md
        check:
          failing: 2
          reporting: 0
          report:
            - {rule: terms.vocabulary, file: docs/visit.md, block: visit/p, quote: Ticket desk, suggested: false}
            - {rule: terms.vocabulary, file: docs/visit.md, block: "visit/p#2", quote: BoxOffice, suggested: false}
        fix:
          after: |
            # Visit

            The Box office opens at ten.

            Ask the Box office about wheelchairs.
