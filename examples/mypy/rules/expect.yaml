defaults: {path: app.py, check: {exact: true}}
rows:
  sound:
    source: "count: int = 1\n"
  wrong-type:
    source: "# A count.\ncount: int = \"one\"\n"
    check: {report: [{rule: assignment, line: 2, column: 14, quote: '"one"', fails: true}]}
  after-wide-letters:
    source: "name = \"é😀\"; count: int = name\n"
    check:
      report: [{rule: assignment, line: 1, column: 27, quote: name, fails: true}]
      xfail: the column is one short for each further byte of the letters before it
  a-note-does-not-fail:
    source: "reveal_type(1)\n"
    check: {report: [{line: 1, severity: note, message: Revealed type, fails: false}]}
  missing-module:
    source: "import not_installed\n"
    check: {report: [{rule: import-not-found, line: 1, fails: true}]}
