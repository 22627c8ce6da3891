description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: notes.txt
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: misspelling, file: notes.txt, line: 1, quote: recieve, message: receive}
        fix:
          after: "\ufeffé😀 receive it\r\n"
