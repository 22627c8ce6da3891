defaults: {path: page.css, rule: color-hex-length, options: short, check: {exact: true}}
rows:
  clean:
    source: "a { color: #fff; }\n"
    fix: {}
  after-wide-letters:
    source: "/* é😀 */ a { color: #ffffff; }\n"
    check: {report: [{rule: color-hex-length, line: 1, column: 21, quote: "#ffffff", fails: true}]}
    fix: {after: "/* é😀 */ a { color: #fff; }\n"}
  long:
    options: long
    source: "/* é😀 */\na { color: #fff; }\n"
    check: {report: [{line: 2, fails: true}]}
    fix: { after: "/* é😀 */\na { color: #ffffff; }\n"}
