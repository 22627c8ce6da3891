native: ../rules/*.py
rows:
  no-shell.py:
    fix:
      xfail: {reason: "after a byte order mark, the fix drops the quotes of a string", vary: [bom]}
