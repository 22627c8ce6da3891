name: markdownlint-cli2
description: markdownlint-cli2, the Markdown linter
# It has no --version. Its help names the version, and exits 2.
version: [sh, -c, '"$0" --help || test $? = 2', $bin]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1}
# It takes any other argument for a glob.
literal_prefix: ":"
crashes: {rule-threw: '\[This rule threw an exception: .*'}
project_config_files: [.markdownlint-cli2.jsonc, .markdownlint-cli2.yaml, .markdownlint-cli2.cjs, .markdownlint-cli2.mjs, .markdownlint.jsonc, .markdownlint.json, .markdownlint.yaml, .markdownlint.yml, .markdownlint.cjs, .markdownlint.mjs, package.json]
packages: node_modules
comments: (?<comment><!--[\s\S]*?-->)
batch:
  config: each-file
  files: [.markdownlint.json, .markdownlint.jsonc, .markdownlint.yaml, .markdownlint.yml]
  ignore: '^Finding: '

check:
  # Without --no-globs, a config's `globs` add other files to the run.
  command: [$bin, --no-globs, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    from: stderr
    pattern: '^(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))? (?:(?<severity>error|warning) )?(?<rule>[^/ ]+)(?:/(?<aliases>\S+))? (?<message>.*?(?:\[Context: "(?<quote>.*)"\])?)$'
    # Older versions print no severity.
    fields: {severity: [$.severity, error]}
    aliases: $.aliases
    fails_on: [error]
    positions: {unit: utf16}
    errors: [{pattern: "^Linting: 0 file", ignored: true}]

fix:
  command: [$bin, --no-globs, --fix, $path]
  exit: [0, 1]
  errors: [{pattern: "^Linting: 0 file", ignored: true}]

select:
  file:
    path: .markdownlint.jsonc
    text: '{"default": false, "$rule": $options}'
  unless: [.markdownlint.json, .markdownlint.yaml, .markdownlint.yml, .markdownlint.cjs, .markdownlint.mjs]
  options: true

rules:
  command: [node, $scripts/list-rules.cjs, markdownlint, $bin]
  list: {format: json, records: "$[*]", names: ["$[0]", "$[1]", "$[2]"], extensible: true}

sample: {notes.md: "# Notes\n\nSee https://example.com\n"}
