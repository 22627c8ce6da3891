# yaml-language-server: $schema=../../schema/expect.schema.json
description: A rule that is narrowed to one folder is silent in the others.
stages:
  - name: narrowed
    steps:
      - actor: agent
        run: [context, note, --term, guest, --instead-of, punter]
      - keep: Write guest, not punter.
      - narrow: Write guest, not punter.
        to: docs/public
    files:
      - path: docs/public/doors.md
        check:
          exact: true
          report:
            - {rule: terms.vocabulary, file: docs/public/doors.md, block: doors/p, quote: punter, fails: true}
        context:
          names: ['guest, not "punter"']
      - path: docs/staff/doors.md
        check:
          failing: 0
          reporting: 0
        context:
          names: [docs/staff/doors.md]
          omits: [punter]
