description: A finding after `é😀` has its place in characters.
stages:
  - files:
      - path: notes.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: House.Terms, file: notes.md, line: 1, column: 4, end_column: 12, quote: purchase, severity: error}
