name: eslint
description: ESLint, the JavaScript linter
version: [$bin, --version]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1, NODE_PATH: <SEED>/node_modules}
config_files: [eslint.config.js, eslint.config.mjs, eslint.config.cjs, eslint.config.ts, eslint.config.mts, eslint.config.cts]
project_config_files: [eslint-suppressions.json]
state: [.eslintcache]
packages: node_modules
crashes: {rule-threw: '"thrown":"[^"]*'}
# Before version 10, ESLint finds no config for a batch, and each row then runs alone.
batch:
  config: each-file
  rows: 1000
  sample: 3
  passage: '^<WORKSPACE>.*\n(  .*\n)*'
  # Its config is a program. With none of these words, it cannot tell where it runs.
  alone: 'process|global[T.]|basePath|cwd|[fF]ilename|dirname|import\.meta|node:|\bfs\b'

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
      # Only a RuleTester test has an order, and only ESLint before version 10 a type.
      order: [$.order, null]
      nodeType: [$.nodeType, null]
    fails_on: [error]
    positions: {unit: utf16, line_ends: javascript}
    errors:
      - records: $[*].messages[?@.ruleId == null && search(@.message, '^File ignored')]
        message: $.message
        ignored: true
      - {records: "$[?@.thrown]", message: $.thrown}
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

select:
  wrapper: &wrapper [node, $scripts/eslint-wrapper.cjs]
  args: [--no-config-lookup, '--rule={"$rule": 2}']
  options: []
  standalone:
    path: eslint.config.cjs
    text: |
      const {ruleset, rules, options} = $choice;
      const loaded = ruleset ? require(ruleset) : {rules: {}}, own = loaded.default ?? loaded;
      const ids = rules.map((rule) => ruleset ? `own/${rule.split("/").pop()}` : rule);
      module.exports = [{plugins: {own}, rules: Object.fromEntries(ids.map((id) => [id, [2, ...options ?? []]]))}];

rules:
  command: [node, $scripts/list-rules.cjs, eslint, $bin]
  list: &list {format: json, records: "$[*]", names: ["$[0]", "$[1]"], extensible: true}

ruleset:
  wrapper: *wrapper
  rules: {command: [node, $scripts/list-rules.cjs, eslint-plugin, $path], list: *list}
  found_by: {at_root: true, files: "**/package.json", pattern: '"name":\s*"(@[^"/]+/)?eslint-plugin'}

native:
  read: [node, $scripts/rule-tester-read.cjs]
  wrapper: [node, $scripts/rule-tester-run.cjs]
  # Such a file is run to be read, so a script that only writes tests must not be taken for one.
  found_by:
    files: "**/{*test*/**/*,*spec*/**/*,*[._-]test,*[._-]spec,test}.{js,cjs,mjs,ts,cts,mts}"
    pattern: '(?s)\bnew [\w.]*RuleTester\b|[Tt]ester.*\.run\('
    imports: (?:from|require\()\s*["'][.#]([^"']+)

sample:
  app.mjs: "var count = 1;\ncount++;\n"
  eslint.config.mjs: "export default [{ rules: { \"no-var\": \"error\" } }];\n"
