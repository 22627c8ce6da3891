name: biome
description: Biome's linter, for JavaScript, CSS and JSON
version: [$bin, --version]
config_files: &configs [biome.json, biome.jsonc, .biome.json, .biome.jsonc]
# A plugin that breaks down is reported like one of its findings.
crashes: {plugin-errored: '(?:"message":"|× |::)[^"\s]+ errored: [^"\n]*'}
state: [~/.cache/biome, ~/Library/Caches/dev.biomejs.biome]
packages: node_modules
batch:
  config: each-run
  args: '--only=.+|--unsafe'
  passage: '^\S+ .*━\n((  .*)?\n)*'
  alone: '"(includes|overrides|extends|plugins|vcs|root|path|paths|patterns)"'

check:
  command: [$bin, lint, --reporter=json, --max-diagnostics=none, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $.diagnostics[*]
    fields:
      rule: $.category
      file: $.location.path
      line: $.location.start.line
      column: $.location.start.column
      end_line: $.location.end.line
      end_column: $.location.end.column
      message: $.message
      severity: $.severity
    aliases: {from: $.category, pattern: '^lint/.*/(.*)'}
    fails_on: [error, fatal]
    positions: {counts_bom: true}
    errors:
      - records: $.diagnostics[?match(@.category, '(fs|internalError)/.*')]
        message: $.message
      - &ignored {pattern: No files were processed, ignored: true}
    unparsed: $.diagnostics[?@.category == 'parse' || search(@.message, 'exceeds the configured maximum')]

fix:
  command: [$bin, lint, --write, --max-diagnostics=none, $path]
  # 1 is also its code for findings that are left, so breakdowns are told by their words.
  exit: [0, 1]
  errors: [configuration resulted in errors, internalError/, '^\S+ fs/', *ignored]

select:
  pattern: '^(?:lint/)?\w+/\w+$'
  wrapper: [node, $scripts/biome-wrapper.cjs]
  unless: *configs
  args: [--only=$rule]
  options: {}

rules:
  command: [node, $scripts/list-rules.cjs, biome, $bin]
  list: {format: json, records: "$[*]", names: ["$[0]", "$[1]"], extensible: true}

sample: {app.js: "let count = 1;\nconsole.log(count);\n"}
