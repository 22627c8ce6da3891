description: The moved name is imported under an alias already.
stages:
  - files:
      - path: dag.py
        fix:
          args: [--preview, --unsafe-fixes, --select, AIR311, dag.py]
          may_change: true
          xfail:
            reason: the fix never converges
            only: [converges]
