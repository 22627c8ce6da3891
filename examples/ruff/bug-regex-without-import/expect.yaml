description: The plain assert calls `re.search` in a file that does not import `re`.
stages:
  - files:
      - path: test_a.py
        fix:
          names: [re.search]
          adds_none: [F821]
          xfail:
            reason: the fix adds an undefined name
            only: [adds_none]
