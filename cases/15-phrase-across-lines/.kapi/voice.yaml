name: plain
terms:
  - {term: prior to, replacement: before}
