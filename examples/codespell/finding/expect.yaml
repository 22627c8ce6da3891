description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: notes.txt
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: misspelling, file: notes.txt, line: 1, quote: recieve, message: receive}
        fix:
          after: |
            é😀 receive it
