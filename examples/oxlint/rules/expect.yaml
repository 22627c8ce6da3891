defaults:
  path: app.js
  project: {.oxlintrc.json: '{"rules": {"no-debugger": "error", "no-empty": "warn", "no-var": "error"}}'}
  check: {exact: true}
rows:
  clean:
    source: "console.log(1);\n"
    fix: {}
  after-wide-letters:
    source: "console.log(\"é😀\"); debugger;\n"
    check: {report: [{rule: eslint(no-debugger), line: 1, column: 20, quote: debugger;, fails: true}]}
  over-several-lines:
    source: "if (globalThis.é) {\n\n}\n"
    check: {report: [{rule: eslint(no-empty), line: 1, end_line: 3, end_column: 2, quote: "{\n\n}", fails: false}]}
  fixed:
    source: "export function one() {\n  var count = 1;\n  return count;\n}\n"
    check: {report: [{rule: eslint(no-var), line: 2, fails: true}]}
    fix: {after: "export function one() {\n  const count = 1;\n  return count;\n}\n"}
