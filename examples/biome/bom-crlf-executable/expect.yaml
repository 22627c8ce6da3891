description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: app.js
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: lint/style/useConst, file: app.js, line: 1, column: 20, end_column: 23, quote: let, severity: error}
        fix:
          after: "\ufeffconsole.log(\"é😀\"); const n = 1; console.log(n);\r\n"
