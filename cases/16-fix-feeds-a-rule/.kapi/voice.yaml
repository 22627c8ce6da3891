name: plain
terms:
  - {term: procure, replacement: purchase}
  - {term: purchase, replacement: buy}
