description: A BOM and CRLF are findings of their own here. The fix leaves such a script, and its mode, alone.
stages:
  - files:
      - path: run.sh
        check:
          failing: 2
          reporting: 0
          report:
            - {rule: SC1082, file: run.sh, line: 1, column: 1}
            - {rule: SC1017, file: run.sh, line: 1}
        fix: {}
