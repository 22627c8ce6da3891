description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: run.sh
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: SC2086, file: run.sh, line: 2, column: 11, end_column: 13, quote: $1, severity: info}
        fix:
          after: |
            #!/bin/sh
            echo "é😀" "$1"
          xfail:
            reason: it cannot print these letters in an ASCII locale
            vary: [c-locale]
            crash: invalid argument
