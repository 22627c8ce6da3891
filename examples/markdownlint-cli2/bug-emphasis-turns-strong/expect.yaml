description: Two kinds of emphasis around one word are made alike, which means bold.
stages:
  - files:
      - path: marks.md
        fix:
          may_change: true
          preserves: [markdown-it]
          xfail:
            reason: the fix changes the rendered page
            only: [preserves]
