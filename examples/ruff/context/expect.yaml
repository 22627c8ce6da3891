description: The context lists the selected rules, by code or by name.
stages:
  - files:
      - path: app.py
        context:
          names: [F401, unused-import]
          omits: [E501]
