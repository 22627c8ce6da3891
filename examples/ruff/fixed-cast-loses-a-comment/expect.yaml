description: A safe fix must not take a comment away with a needless cast.
stages:
  - files:
      - path: loop.py
        fix:
          args: [--select, PERF101, loop.py]
          may_change: true
          keeps_comments: true
          xfail:
            reason: the comment is lost
            only: [keeps_comments]
            versions: "<=0.12.0"
