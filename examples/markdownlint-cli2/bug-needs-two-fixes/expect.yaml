description: Changing a bullet makes a new list, which only a second fix sets apart.
stages:
  - files:
      - path: shop.md
        fix:
          names: [+ bag]
          xfail:
            reason: the fix is not idempotent
            only: [converges]
            issue: https://github.com/DavidAnson/markdownlint-cli2/issues/738
