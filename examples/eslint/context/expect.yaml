description: A rule that is listed as off is not named, a warning does not fail, and an ignored file has no rules.
stages:
  - files:
      - path: app.mjs
        check:
          failing: 0
          reporting: 1
          report:
            - {rule: no-debugger, file: app.mjs, line: 1, column: 1, quote: debugger;, severity: warning}
        context:
          names: [no-var, no-debugger]
          omits: [semi]
      - path: vendor/lib.mjs
        context:
          omits: [no-var]
