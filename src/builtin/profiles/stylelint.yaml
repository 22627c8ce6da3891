name: stylelint
description: stylelint, the CSS linter
version: [$bin, --version]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1}
config_files: [.stylelintrc, .stylelintrc.json, .stylelintrc.yaml, .stylelintrc.yml, .stylelintrc.js, .stylelintrc.cjs, .stylelintrc.mjs, stylelint.config.js, stylelint.config.cjs, stylelint.config.mjs, stylelint.config.ts]
project_config_files: [.stylelintignore, stylelint-suppressions.json, package.json]
state: [.stylelintcache]
packages: node_modules
comments: |-
  "(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|(?<comment>/\*[\s\S]*?\*/)
batch: {config: each-file, alone: 'process|cwd|dirname|import\.meta|node:|ignoreFiles'}

check:
  command: [$bin, --formatter, json, $path]
  exit: {clean: [0], findings: [2]}
  report:
    format: json
    from: stderr
    findings: $[*].warnings[*]
    fields:
      rule: $.rule
      file: $parent.source
      line: $.line
      column: $.column
      end_line: [$.endLine, null]
      end_column: [$.endColumn, null]
      message: $.text
      severity: $.severity
    fails_on: [error]
    positions: {unit: utf16}
    errors:
      - &unknown 'Unknown rule [^"]*'
      - records: $[*].invalidOptionWarnings[*]
        message: $.text
      - {records: "$[?@.ignored == true]", message: $.source, ignored: true}
      - &ignored {pattern: All input files were ignored, ignored: true}
    unparsed: $[*].warnings[?@.rule == 'CssSyntaxError']

fix:
  # In the default format, most lines name no file, and a batch cannot share them out.
  command: [$bin, --fix, --formatter, compact, $path]
  exit: [0, 2]
  errors: [*unknown, *ignored]

select:
  wrapper: &wrapper [node, $scripts/stylelint-wrapper.cjs]
  options: true

rules:
  command: [node, $scripts/list-rules.cjs, stylelint, $bin]
  list: &list {format: json, records: "$[*]", names: ["$[0]", "$[1]"], extensible: true}

ruleset:
  wrapper: *wrapper
  rules: {command: [node, $scripts/list-rules.cjs, stylelint-plugin, $path], list: *list}
  found_by: {at_root: true, files: "**/package.json", pattern: '"stylelint-plugin"|"name":\s*"(@[^"/]+/)?stylelint-(?:[^c"]|c[^o"])'}

sample:
  page.css: "a { color: #ffffff; }\n"
  .stylelintrc.json: "{\"rules\": {\"color-hex-length\": \"short\"}}\n"
