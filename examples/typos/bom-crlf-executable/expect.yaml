description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: notes.txt
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: typo, file: notes.txt, line: 1, column: 4, quote: teh, message: should be `the`}
        fix:
          after: "\ufeffé😀 the shop\r\n"
