description: Mending a file's name should not overwrite the file that already has the right one.
stages:
  - files:
      - path: receive.txt
        fix:
          args: []
          unchanged: [receive.txt]
          xfail:
            reason: the rename destroys the other file
            only: [after, unchanged]
