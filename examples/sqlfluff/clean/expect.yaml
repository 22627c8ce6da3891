description: A clean file has no finding and keeps its bytes.
stages:
  - files:
      - path: shop.sql
        check: {failing: 0, reporting: 0}
        fix: {}
