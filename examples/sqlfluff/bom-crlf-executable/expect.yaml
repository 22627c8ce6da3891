description: With a BOM, CRLF and mode 755 the finding is the same, and the fix should keep all three.
stages:
  - files:
      - path: shop.sql
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: CP01, file: shop.sql, line: 1, column: 13, end_column: 17, quote: from}
        fix:
          after: "\ufeffSELECT 'é😀' FROM shop\r\n"
          xfail: it writes LF for CRLF
