description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: app.py
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: F541, file: app.py, line: 1, column: 13, end_column: 20, quote: f"sale", severity: error}
        fix:
          after: "\ufeffprint(\"é😀\", \"sale\")\r\n"
