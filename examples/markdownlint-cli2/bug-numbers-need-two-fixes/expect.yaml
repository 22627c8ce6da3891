description: Another delimiter starts a new list, which one fix does not finish with.
stages:
  - files:
      - path: steps.md
        fix:
          may_change: true
          xfail:
            reason: the fix is not idempotent
            only: [converges]
