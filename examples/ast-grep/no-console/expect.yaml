defaults: {path: app.js, rule: no-console, check: {exact: true}}
rows:
  clean:
    source: "logger.info(1);\n"
    fix: {}
  after-wide-letters:
    source: "f(\"é😀\"); console.log(1);\n"
    check: {report: [{rule: no-console, line: 1, column: 10, quote: console.log(1), fails: true}]}
    fix: {after: "f(\"é😀\"); logger.info(1);\n"}
  by-its-own-edit:
    source: "f(\"é😀\");\nconsole.log(1);\n"
    check: {report: [{line: 2, fails: true}]}
    fix: {passes: 1, after: "f(\"é😀\");\nlogger.info(1);\n"}
