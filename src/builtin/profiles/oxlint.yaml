name: oxlint
description: Oxlint, the JavaScript linter
version: [$bin, --version]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1}
config_files: [.oxlintrc.json, .oxlintrc.jsonc, oxlint.config.ts]
packages: node_modules
crashes: {plugin-threw: 'Error running JS plugin\.'}
batch: {config: each-file, files: [.oxlintrc.json], alone: 'options|ignorePatterns|[pP]lugins', args: '--fix-(suggestions|dangerously)'}

check:
  command: [$bin, --format, json, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    ignore: ^No files found to lint
    findings: $.diagnostics[*]
    fields:
      rule: [$.code, {from: $.message, pattern: '^(Unused) \S+ directive', map: {Unused: unused-directive}}, syntax]
      file: $.filename
      line: ["$.labels[0].span.line", null]
      column: ["$.labels[0].span.column", null]
      end_column: ["$.labels[0].span.length", null]
      message: $.message
      severity: $.severity
    aliases: {from: $.code, pattern: '\((.*)\)'}
    fails_on: [error]
    positions: {unit: bytes, end: length, counts_bom: true, line_ends: cr}
    errors: &errors
      - {pattern: '^No files found to lint', ignored: true}
    unparsed: $.diagnostics[?!@.code && !search(@.message, '^Unused [^ ]+ directive') || match(@.code, 'TS[(].*')]

fix:
  # In the default format, most lines name no file, and a batch cannot share them out.
  command: [$bin, --fix, --format, unix, $path]
  one_pass: true
  exit: [0, 1]
  errors: *errors

select:
  # A config spells one plugin otherwise than findings do. A line or a word is left out if its group has no match.
  pattern: '^(?:(?<next>next)|(?<plugin>[\w-]+))\((?<name>[\w-]+)\)$'
  file:
    path: .oxlintrc.json
    text: |
      {"plugins": ["eslint", "import", "jest", "jsdoc", "jsx-a11y", "nextjs", "node", "oxc", "promise", "react", "react-perf", "typescript", "unicorn", "vitest", "vue"],
       "categories": {"correctness": "off"},
       "rules": {
         "$plugin/$name": ["error"
         "@next/$next/$name": ["error"
         , $option
       ]}}
  args: [--import-plugin, --jest-plugin, --jsdoc-plugin, --jsx-a11y-plugin, --nextjs-plugin, --node-plugin, --promise-plugin, --react-plugin,
    --react-perf-plugin, --vitest-plugin, --vue-plugin, --allow=all, --deny=$plugin/$name, --deny=@next/$next/$name]
  options: []

rules:
  command: [node, $scripts/list-rules.cjs, oxlint, $bin]
  list: {format: json, records: "$[*]", names: ["$[0]", "$[1]"], extensible: true}

sample: {app.js: "debugger;\n"}
