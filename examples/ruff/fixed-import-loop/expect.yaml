description: One rule requires the import that another calls unnecessary.
stages:
  - files:
      - path: half.py
        fix:
          failing: 0
          after: |
            from __future__ import division
            half = 1 / 2
          xfail:
            reason: the two fixes undo each other
            only: [after, failing, converges]
            versions: "<=0.12.0"
            issue: https://github.com/astral-sh/ruff/issues/18729
