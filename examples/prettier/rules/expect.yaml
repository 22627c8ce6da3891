description: A formatter's one finding is that it would change the file.
defaults:
  path: app.js
  project: {.prettierrc: "endOfLine: auto\n"}
  check: {exact: true}
rows:
  formatted:
    source: "let x = \"é😀\";\n"
    fix: {}
  spacing:
    source: "let x='é😀'\n"
    check: {report: [{rule: format, file: app.js, message: would change}]}
    fix: {after: "let x = \"é😀\";\n"}
  no-semicolons-if-told-so:
    source: "let x = 1\n"
    project: {.prettierrc: "endOfLine: auto\nsemi: false\n"}
    fix: {}
