name: eslint
description: ESLint, the JavaScript linter
version: [$bin, --version]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1}
config_files: [eslint.config.js, eslint.config.mjs, eslint.config.cjs, eslint.config.ts, eslint.config.mts, eslint.config.cts]
project_config_files: [eslint-suppressions.json]
state: [.eslintcache]
# Before version 10, ESLint finds no config for a batch, and each row then runs alone.
batch:
  config: each-file
  # Its config is a program. With none of these words, it cannot tell where it runs.
  alone: 'import|require|process|global[T.]|plugins|basePath|cwd|[fF]ilename'

check:
  command: [$bin, --format, json, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $[*].messages[*]
    fields:
      rule:
        # These bear the name of a rule that has not run.
        - {from: $.message, pattern: '^(Definition|Inline configuration) for rule ', map: {Definition: unknown-rule, Inline configuration: invalid-options}}
        # Null for a syntax error.
        - $.ruleId
      file: $parent.filePath
      line: [$.line, null]
      column: [$.column, null]
      end_line: [$.endLine, null]
      end_column: [$.endColumn, null]
      message: $.message
      severity: {from: $.severity, map: {1: warning, 2: error}}
      replacement: [$.fix.text, null]
      messageId: [$.messageId, null]
    fails_on: [error]
    positions: {unit: utf16, line_ends: javascript}
    errors:
      - records: $[*].messages[?@.ruleId == null && search(@.message, '^File ignored')]
        message: $.message
        ignored: true
    unparsed: $[*].messages[?@.fatal == true]
    edit: {start: "$.fix.range[0]", end: "$.fix.range[1]", text: $.fix.text}
    suggestions: {records: "$.suggestions[*]", fields: {messageId: $.messageId, desc: $.desc}}

fix:
  command: [$bin, --fix, $path]
  exit: [0, 1]
  errors: [{pattern: '^ +0:0 +warning +File ignored', ignored: true}]
  loops: Circular fixes detected

context:
  command: [$bin, --print-config, $path]
  # An ignored file has no rules.
  allow_empty: true
  list:
    format: json
    ignore: ^undefined$
    # A rule that is off is listed too, with the level 0.
    records: $.rules[?@[0] != 0]
    names: [$key]

sample:
  app.mjs: "var count = 1;\ncount++;\n"
  eslint.config.mjs: "export default [{ rules: { \"no-var\": \"error\" } }];\n"
