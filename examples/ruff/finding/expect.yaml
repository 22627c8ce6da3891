description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: app.py
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: F541, file: app.py, line: 1, column: 13, end_column: 20, quote: f"sale", severity: error}
        fix:
          after: |
            print("é😀", "sale")
