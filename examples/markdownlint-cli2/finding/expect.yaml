description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: notes.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: MD034, file: notes.md, line: 3, column: 4, quote: "https://example.com", severity: error}
        fix:
          after: |
            # Shop

            é😀 <https://example.com>
