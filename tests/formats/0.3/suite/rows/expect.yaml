defaults: {path: a.note, rule: spelling}
rows:
  typo:
    source: "teh start\nof it\n"
    check: {report: [{message: {equals: Write the.}}, {line: 2, optional: true}]}
    fix: {may_change: true}
