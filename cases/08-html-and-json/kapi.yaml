name: playhouse
collections:
  - name: web
    content:
      - path: web/*
