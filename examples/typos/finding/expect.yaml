description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: notes.txt
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: typo, file: notes.txt, line: 1, column: 4, quote: teh, message: should be `the`}
        fix:
          after: |
            é😀 the shop
