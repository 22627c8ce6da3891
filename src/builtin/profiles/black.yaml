name: black
description: Black, the Python formatter
version: [$bin, --version]
config_files: [pyproject.toml]
state: [~/.cache/black, ~/Library/Caches/black]
comments: |-
  (?x) """(?:[^\\]|\\[\s\S])*?""" | '''(?:[^\\]|\\[\s\S])*?''' | "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*'
  | (?<comment>\#.*)
batch: {config: each-run, alone: 'exclude|include', passage: '^error: .*\n((    |\w+Error|This could be).*\n)*'}

check:
  command: [$bin, --check, --no-cache, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    from: stderr
    pattern: '^would reformat (?<file>.+)$'
    ignore: '^(Oh no!|All done!|\d+ files? would be |No Python files)'
    fields: {rule: format, message: would change}
    errors: &errors
      - {pattern: '^No Python files are present', ignored: true}
      - '(?i)^error: .*(cannot parse|failed to parse source file AST)'

fix:
  command: [$bin, --no-cache, $path]
  errors: *errors

sample: {app.py: "x=1\n"}
