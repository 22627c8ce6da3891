description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: shop.sql
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: CP01, file: shop.sql, line: 1, column: 13, end_column: 17, quote: from}
        fix:
          after: |
            SELECT 'é😀' FROM shop
          xfail: {reason: it writes LF for CRLF, vary: [crlf]}
