description: A clean file has no finding.
stages:
  - files:
      - path: notes.md
        check: {failing: 0, reporting: 0}
