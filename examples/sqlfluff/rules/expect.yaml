defaults:
  path: query.sql
  project: {.sqlfluff: "[sqlfluff]\ndialect = ansi\n"}
  check: {exact: true}
rows:
  tidy:
    source: "SELECT a FROM t\n"
    fix: {}
  mixed-keywords:
    source: "SELECT 'é😀' AS a from t\n"
    check: {report: [{rule: CP01, line: 1, column: 18, quote: from, fails: true}]}
    fix:
      after: "SELECT 'é😀' AS a FROM t\n"
      xfail: &crlf {reason: it writes LF for CRLF, vary: [crlf]}
  lower-keywords-if-told-so:
    source: "SELECT a from t\n"
    project:
      .sqlfluff: |
        [sqlfluff]
        dialect = ansi
        [sqlfluff:rules:capitalisation.keywords]
        capitalisation_policy = lower
    check: {report: [{name: capitalisation.keywords, line: 1, quote: SELECT, fails: true}]}
    fix: {after: "select a from t\n", xfail: *crlf}
  a-warning-does-not-fail:
    source: "SELECT a from t\n"
    project: {.sqlfluff: "[sqlfluff]\ndialect = ansi\nwarnings = CP01\n"}
    check: {report: [{rule: CP01, line: 1, fails: false}]}
