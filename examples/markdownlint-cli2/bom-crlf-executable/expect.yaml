description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: notes.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: MD034, file: notes.md, line: 3, column: 4, quote: "https://example.com", severity: error}
        fix:
          after: "\ufeff# Shop\r\n\r\né😀 <https://example.com>\r\n"
