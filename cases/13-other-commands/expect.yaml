# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  Any other command is asserted under `commands`. Importing twice gives the
  same store, and an unknown id changes nothing.
timeout: 10s
git: true
stages:
  - name: person
    commands:
      - args: [store, import]
        stdout: {equals: "The store has 1 word rules and 0 patterns.\n"}
        changes:
          .kapi/store.json: {names: [commence]}
        converges: true
      - args: [rules, narrow, w9, --to, docs]
        exit: 1
        stderr: {matches: "no rule has the id .w9."}
        changes: {}
  - name: fix-is-small
    steps:
      - sh: printf 'We commence soon.\n' >> docs/news.md && git commit -qam 'Add news'
    files:
      - path: docs/news.md
        fix:
          names: [We start soon.]
          omits: [commence]
          confined: true
          converges: true
