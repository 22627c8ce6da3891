name: prettier
description: Prettier, the formatter
version: [$bin, --version]
tools: [node]
env: {NODE_DISABLE_COMPILE_CACHE: 1}
config_files: [.prettierrc, .prettierrc.json, .prettierrc.json5, .prettierrc.yaml, .prettierrc.yml, .prettierrc.toml, .prettierrc.js, .prettierrc.mjs, .prettierrc.cjs, prettier.config.js, prettier.config.mjs, prettier.config.cjs, .prettierrc.ts, .prettierrc.mts, .prettierrc.cts, prettier.config.ts, prettier.config.mts, prettier.config.cts, package.json, package.yaml, .editorconfig]
project_config_files: [.prettierignore, .gitignore]
state: [node_modules/.cache/prettier]
batch:
  config: each-file
  files: [.prettierrc, .prettierrc.json, .prettierrc.yaml, .prettierrc.yml]
  alone: plugins
  passage: '^\[error\] \S.*\n(\[error\] [ >].*\n)*'
packages: node_modules

check:
  command: [$bin, --list-different, --no-color, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    pattern: '^(?<file>.+)$'
    ignore: '^\[warn\] (Ignored unknown option|.* is deprecated)'
    fields: {rule: format, message: would change}
    errors: &errors ['^\[(warn|error)\] No parser could be inferred', '^\[error\] .*SyntaxError']

fix:
  command: [$bin, --write, --no-color, $path]
  errors: *errors

sample: {app.js: "let x=1\n"}
