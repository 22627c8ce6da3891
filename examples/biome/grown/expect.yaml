# Faults that `sweep --grow` finds.
defaults:
  path: app.js
  fix: {may_change: true}
rows:
  condition-in-a-comment:
    rule: style/useCollapsedIf
    source: "if (isOwner // checked above\n) { if (agreed) erase(); }\n"
    fix:
      keeps_code: {seed: "if (isOwner) { if (agreed) erase(); }\n"}
      xfail: {reason: "`agreed` is no longer tested", only: [keeps_code]}
  template-joins-the-line-above:
    rule: style/useTemplate
    source: "ready\nlabel + ':'\n"
    fix:
      args: [--unsafe, app.js]
      keeps_code: {seed: "label + ':'\n"}
      xfail: {reason: the two lines become one tagged template, only: [keeps_code]}
  import-fused-with-type:
    rule: style/useImportType
    path: app.ts
    source: "import{ type Shape } from './shape';\nexport let shape: Shape;\n"
    fix:
      xfail: {reason: it writes `importtype`, only: [parses]}
  import-ends-with-lf:
    rule: correctness/noProcessGlobal
    source: "report(process.argv);\r\n"
    fix:
      args: [--unsafe, app.js]
      xfail: {reason: the new import ends with LF in a CRLF file, only: [keeps_line_endings]}
