name: plain
terms:
  - {term: purchase, replacement: buy}
