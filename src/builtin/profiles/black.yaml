name: black
description: Black, the Python formatter
version: [$bin, --version]
config_files: [pyproject.toml]
# With a cache it would not read a file twice. Only its newest versions have a flag for this.
env: {BLACK_CACHE_DIR: /dev/null}
comments: |-
  (?x) """(?:[^\\]|\\[\s\S])*?""" | '''(?:[^\\]|\\[\s\S])*?''' | "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*'
  | (?<comment>\#.*)
batch: {config: each-run, alone: 'exclude|include', passage: '^error: .*\n((    |\w+Error|This could be).*\n)*'}

check:
  # A config can make it quiet or verbose. Only its diff is always the same.
  command: [$bin, --check, --diff, --no-color, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    pattern: '^--- (?<file>.+?)(?::cell_\d+)?\t\d{4}-.*$'
    ignore: '^([^-]|-{1,3}$|-{1,2}[^-]|---[^ ]|--- [^\t]*$)'
    fields: {rule: format, message: would change}
    errors: &errors
      - {pattern: '^No Python files are present', ignored: true}
      - '(?i)^error: .*(cannot parse|failed to parse source file AST)'

fix:
  command: [$bin, $path]
  errors: *errors

sample: {app.py: "x=1\n"}
