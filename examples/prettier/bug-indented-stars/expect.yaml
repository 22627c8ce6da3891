description: Indented stars continue a paragraph, and are a rule once they are dedented.
stages:
  - files:
      - path: stars.md
        fix:
          may_change: true
          xfail:
            reason: a second run changes the file again
            only: [converges]
