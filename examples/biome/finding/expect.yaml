description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: app.js
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: lint/style/useConst, file: app.js, line: 1, column: 20, end_column: 23, quote: let, severity: error}
        fix:
          after: |
            console.log("é😀"); const n = 1; console.log(n);
