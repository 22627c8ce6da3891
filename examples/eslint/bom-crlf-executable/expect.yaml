description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: app.mjs
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: no-var, file: app.mjs, line: 1, column: 20, end_column: 30, quote: var n = 1;, severity: error}
        fix:
          after: "\ufeffconsole.log(\"é😀\"); let n = 1; n++;\r\n"
