# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  The edit hook sends a failing edit back, and speaks of that file alone. An
  edit outside the project is neither checked nor logged.
stages:
  - name: inside
    steps:
      - run: [store, import]
    hook:
      event: edit
      edit: {path: docs/new.md, content: "Talks commence at noon.\n"}
      blocks: true
      names: ["FAILS [terms.vocabulary] docs/new.md:1"]
      omits: [docs/old.md]
      log: {failing: 1, runs: 1}
  - name: outside
    hook:
      event: edit
      outside: true
      edit: {path: docs/new.md, content: "Talks commence at noon.\n"}
      blocks: false
      log: {runs: 1}
