# A fault that `sweep --grow` finds.
rows:
  suggestion-fuses-with-from:
    rule: no-unused-vars
    path: app.mjs
    source: "import start, { unused }from './start.mjs';\nstart();\n"
    check:
      report: [{rule: no-unused-vars, quote: unused}]
      xfail: {reason: its suggestion writes `startfrom`, only: [parses]}
