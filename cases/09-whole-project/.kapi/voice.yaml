name: plain
terms:
  - {term: menu, replacement: list}
