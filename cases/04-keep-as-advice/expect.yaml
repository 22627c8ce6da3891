# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A person can keep a suggestion the other way round, and as advice. Advice
  reports, is not fixed, and does not hold the agent back.
stages:
  - name: kept
    steps:
      - actor: agent
        run: [context, note, --term, theater, --instead-of, theatre]
      - keep: Write theater, not theatre.
        use: theatre
        advisory: true
    files:
      - path: docs/about.md
        check:
          failing: 0
          reporting: 1
          report:
            - {rule: terms.vocabulary, file: docs/about.md, block: about/p, quote: theater, fails: false}
        fix: {}
        context:
          names: ['theatre, not "theater"']
          omits: ['theater, not "theatre"']
    hook:
      blocks: false
