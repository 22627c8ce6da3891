name: plain
terms:
  - {term: commence, replacement: start}
