# yaml-language-server: $schema=../.schema/expect.schema.json
rows:
  keeps-line-endings-spelling-06109b58:
    description: Grown from rows/typo by the edit crlf.
    tags: [sweep-06109b58]
    rule: |-
      spelling
    path: a.note
    source: "teh start\r\nof it\r\n"
    check:
      reads: true
      read_only: true
    fix:
      may_change: true
      reads: true
      confined: true
      keeps_line_endings: true
      xfail:
        reason: "the lines of `a.note` all ended with CRLF, and now some end with LF"
        only: [keeps_line_endings]
