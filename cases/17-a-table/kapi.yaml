name: playhouse
collections:
  - name: docs
    content:
      - path: docs/**/*.md
