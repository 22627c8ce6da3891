description: A docstring made of an empty string and two others gets three quotes in a row.
stages:
  - files:
      - path: doc.py
        fix:
          args: [--select, Q002, doc.py]
          may_change: true
          parses: true
          xfail:
            reason: the fix makes a syntax error
            only: [parses]
