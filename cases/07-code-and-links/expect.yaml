# yaml-language-server: $schema=../../schema/expect.schema.json
description: >-
  A rule finds its word in a code span unless it is for prose only, and never
  in a link's target. The voice file is passed as an argument, not imported.
stages:
  - files:
      - path: docs/api.md
        check:
          args: [--profile-file, trial.yaml]
          failing: 1
          reporting: 0
          report:
            - {rule: terms.vocabulary, file: docs/api.md, block: api/p, quote: whitelist}
          absent:
            - {quote: abort}
            - {block: "api/p#2"}
        fix:
          args: [docs/api.md, --profile-file, trial.yaml]
          # Code is never rewritten, so the finding is still there afterwards.
          failing: 1
          changes: {}
