description: The misspelt name on line 3 is reported inside a URL on line 6.
stages:
  - files:
      - path: notes.md
        check:
          failing: 1
          report: [{rule: Vale.Terms, line: 3}]
          xfail:
            reason: the alert has the wrong position
            only: [report]
            issue: https://github.com/vale-cli/vale/issues/1027
