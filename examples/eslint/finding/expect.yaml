description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: app.mjs
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: no-var, file: app.mjs, line: 1, column: 20, end_column: 30, quote: var n = 1;, severity: error}
        fix:
          after: |
            console.log("é😀"); let n = 1; n++;
