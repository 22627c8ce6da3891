defaults:
  path: app.js
  project:
    eslint.config.mjs: "export default [{rules: {'no-var': 'error', eqeqeq: 'warn'}}];\n"
  check: {exact: true}
rows:
  valid:
    source: "let a = 1;\n"
    fix: {}
  no-var:
    source: "var a = 1;\n"
    check: {report: [{rule: no-var, messageId: unexpectedVar, line: 1, fails: true}]}
    fix: {after: "let a = 1;\n"}
  a-warning-does-not-fail:
    source: "let a = 1 == b;\n"
    check: {report: [{rule: eqeqeq, line: 1, quote: "==", fails: false}]}
  with-an-option:
    source: "let a = b == null;\n"
    project:
      eslint.config.mjs: "export default [{rules: {eqeqeq: ['error', 'smart']}}];\n"
