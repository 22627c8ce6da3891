description: Mending a file's name should not overwrite the file that already has the right one.
# Not `executable`: the file that is renamed over it has another mode.
vary: [crlf, bom, odd-path, c-locale]
stages:
  - files:
      - path: receive.txt
        fix:
          args: []
          unchanged: [receive.txt]
          doubts: [removed, other-changes]
          xfail:
            reason: the rename destroys the other file
            only: [after, unchanged]
