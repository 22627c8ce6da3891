name: ast-grep
description: ast-grep, the structural linter
version: [$bin, --version]
config_files: [sgconfig.yml, sgconfig.yaml]
project_config_files: [.ignore]
# A case's own config has paths in it, so only the rows of a ruleset share a start.
batch: {config: each-run, files: []}

check:
  command: [$bin, scan, --json=compact, --inspect=entity, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $[*]
    fields:
      rule: $.ruleId
      file: $.file
      line: $.range.start.line
      column: $.range.start.column
      end_line: $.range.end.line
      end_column: $.range.end.column
      message: $.message
      severity: $.severity
      replacement: [$.replacement, null]
      # What a snapshot records of a native test's first finding.
      labels: [$.firstLabels, null]
      fixed: [$.firstFixed, null]
    fails_on: [error]
    positions: {lines_from_zero: true, columns_from_zero: true, counts_bom: true}
    errors: &errors
      - '^ERROR: '
      - {pattern: '^sg: entity\|file\|(?<file>.+): language=\w+,appliedRuleCount=0', ignored: true}
    edit: {start: $.replacementOffsets.start, end: $.replacementOffsets.end, text: $.replacement, unit: bytes}

fix:
  command: [$bin, scan, --update-all, --report-style=short, --inspect=entity, $path]
  exit: [0, 1]
  one_pass: true
  errors: *errors

select: ['--filter=^$rule$$']

ruleset:
  wrapper: &wrapper [python3, -B, $scripts/ast_grep_wrapper.py]
  yaml: true
  rules:
    command: [python3, -B, $scripts/ast_grep_rules.py, $path]
    list: {format: json, records: "$[*]", names: ["$[0]"], unlisted: [unused-suppression]}
  found_by: {at_root: true, files: "**/sgconfig.{yml,yaml}", pattern: ruleDirs}

native:
  read: [python3, -B, $scripts/ast_grep_read.py]
  wrapper: *wrapper
  yaml: true
  found_by: {files: "**/*.{yml,yaml}", pattern: '(?s)^id:.*^(in)?valid:|^(in)?valid:.*^id:'}

sample:
  app.js: "debugger;\n"
  sgconfig.yml: "ruleDirs: [rules]\n"
  rules/no-debugger.yml: "id: no-debugger\nlanguage: js\nseverity: error\nmessage: Remove it\nrule: {kind: debugger_statement}\n"
