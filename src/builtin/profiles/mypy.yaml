name: mypy
description: mypy, the Python type checker
version: [$bin, --version]
timeout: 2m
# Its workers need the cache.
env: {MYPY_NUM_WORKERS: 0}
config_files: [mypy.ini, .mypy.ini, pyproject.toml, setup.cfg]

check:
  # The later flags undo settings that write, install or print something else.
  command: [$bin, --output, json, --cache-dir, /dev/null, --no-warn-unused-configs, --no-install-types, --interactive, --junit-xml=, $path]
  # 2 is a syntax error, which has findings, and also any other breakdown, which has none.
  exit: {clean: [0], findings: [1, 2]}
  report:
    format: jsonl
    ignore: '^(Found \d+ error|Success: )'
    fields:
      rule: [$.code, $.severity]
      file: $.file
      line: [{from: $.line, map: {-1: 0}}, $.line]
      column: [{from: $.column, map: {-1: 0}}, $.column]
      end_line: [{from: $.end_line, map: {-1: 0}}, $.end_line, null]
      end_column: [{from: $.end_column, map: {-1: 0}}, $.end_column, null]
      message: $.message
      severity: $.severity
      hint: [$.hint, null]
    fails_on: [error]
    positions: {columns_from_zero: true, line_ends: cr}
    errors: ['^\S+: error: Cannot read file', '^\S*mypy\S*: (error|can.t)']
    # An error without a code, such as a stray `break`, also ends the check.
    unparsed: $[?@.code == 'syntax' || @.code == null && @.severity == 'error']

sample: {app.py: "count: int = \"one\"\n"}
