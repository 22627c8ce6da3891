# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  The Stop hook keeps an agent going while any content fails, lets it go the
  second time so that it cannot loop, and logs what was caught.
stages:
  - name: broken
    steps:
      - run: [store, import]
    hook:
      edit: {path: docs/hours.md, append: "\nShows commence at eight.\n"}
      blocks: true
      names: ['FAILS [terminology] docs/hours.md: Forbidden term "commence" found']
      log: {failing: 1, caught: 0}
  - name: asked-again
    hook:
      payload: {stop_hook_active: true}
      blocks: false
      log: {runs: 1}
  - name: mended
    hook:
      edit:
        path: docs/hours.md
        replace: {old: commence, new: start}
      blocks: false
      log: {failing: 0, caught: 1, runs: 2}
