description: With a BOM, CRLF and mode 755 the finding is the same.
stages:
  - files:
      - path: notes.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: House.Terms, file: notes.md, line: 1, column: 4, end_column: 12, quote: purchase, severity: error}
