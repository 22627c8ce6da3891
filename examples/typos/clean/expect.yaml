description: A clean file has no finding and keeps its bytes.
stages:
  - files:
      - path: notes.txt
        check: {failing: 0, reporting: 0}
        fix: {}
