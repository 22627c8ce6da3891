endings: [py, pyi]
line_comment: "#"
strings: |-
  (?x) """(?:[^\\]|\\[\s\S])*?""" | '''(?:[^\\]|\\[\s\S])*?''' | "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*'
line_ends_statement: true
continuation: \
parentheses: true
keywords: [and, as, assert, async, await, class, def, del, elif, else, except, finally, for, from, global, if, import, in, is, lambda,
  nonlocal, not, or, pass, raise, return, try, while, with, yield]
line_edits:
  nest-inline: {before: "if ok: "}
  same-line: {after: "; n = 0"}
  after-statement: {before: "n = 0; "}
  semicolon: {after: ;}
nestings:
  nest-block: {head: "if ok:\n", indent: "    "}
  nest-tabs: {head: "if ok:\n", indent: "\t"}
statement: start()
expression_edits:
  walrus: {before: "(w := ", after: )}
  lambda: {before: "(lambda: ", after: )}
  yield: {before: "(yield ", after: )}
  starred: {before: "*"}
  attribute: {after: .w}
