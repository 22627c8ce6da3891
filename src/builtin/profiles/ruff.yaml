name: ruff
description: Ruff, the Python linter
version: [$bin, --version]
config_files: [ruff.toml, .ruff.toml, pyproject.toml]
state: [.ruff_cache]
# An executable file without `#!` is rightly a finding, of a rule that is on by default.
vary: [crlf, bom, front-matter, odd-path, c-locale, installed, missing-tools, large-input]
crashes: {panic: 'Panicked at \S+\.rs:\d+'}
select:
  file: {path: ruff.toml, text: "lint.select = [\"$rule\"]\n"}
  args: [--select=$rules]
# Strings are passed over, and so are the directives that some rules exist to remove.
comments: |-
  (?x) """(?:[^\\]|\\[\s\S])*?""" | '''(?:[^\\]|\\[\s\S])*?''' | "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*'
  | \#\s*(?i:noqa|ruff:|flake8:|type:|.*coding[:=]).* | (?<comment>\#.*)
batch:
  config: each-file
  # Ruff takes these from the config of the folder in which it starts.
  run_wide: '\b(fix|fix-only|unsafe-fixes|preview|show-fixes|output-format|force-exclude|respect-gitignore|required-version|requires-python)\W*='
  alone: '\bextend\W*='
  paths: '\b(src|exclude|include|per-file|namespace-packages)'
  # Only the last line of these names the file.
  passage: '^error: (Fix introduced a syntax error|Failed to converge)(?s:.*?)very appreciative!\n'
  # Without a config, the folder in which Ruff starts decides which imports are the project's own.
  root: {file: pyproject.toml, text: "[tool.ruff]\n", pattern: '(?m)^\[tool\.ruff[].]'}
  # The rules that are left out here ask where the project's root is.
  args: '^--(unsafe-fixes|preview)$|^(--(extend-)?(select|ignore)=?)?(((AIR|ANN|ARG|ASYNC|B|BLE|C4|C90|COM|D|DTZ|E|EM|ERA|F|FAST|FBT|FLY|FURB|G|ICN|ISC|LOG|NPY|PD|PERF|PIE|PL[CERW]?|PT|PTH|PYI|Q|RET|RSE|RUF|S|SIM|T10|T20|TRY|UP|W|YTT)\d*),?)*$'

check:
  command: [$bin, check, --no-cache, --config=fix=false, --config=fix-only=false, --output-format, json, $path]
  exit: {ok: [0], findings: [1]}
  report:
    format: json
    findings: $[*]
    fields:
      # In preview mode, some rules and the syntax errors have only a name.
      rule: [$.code, $.name]
      file: $.filename
      line: $.location.row
      column: $.location.column
      end_line: $.end_location.row
      end_column: $.end_location.column
      message: $.message
      severity: [$.severity, error]
      replacement: ["$.fix.edits[0].content", null]
    fails_on: [error]
    positions: {line_ends: cr}
    errors:
      - records: $[?@.code == 'E902']
        message: $.message
      # What it says instead when E902 is not selected.
      - "^warning: Failed to lint"
      - &preview "^warning: Selection .* has no effect because preview is not enabled"
      - &ignored {pattern: "^warning: No Python files found", ignored: true}
    # Older versions give such a finding the code E999, or none.
    unparsed: $[?@.code == 'invalid-syntax' || @.name == 'invalid-syntax' || @.code == 'E999' || search(@.message, '^SyntaxError')]
    cell: $.cell

fix:
  # In the default format, most lines name no file, and a batch cannot share them out.
  command: [$bin, check, --no-cache, --fix, --output-format, concise, $path]
  exit: [0, 1]
  errors: ["^warning: Failed to lint", '^(\S+:1:1: )?(E902|io-error)[ :]', *preview, *ignored]
  loops: "^error: Failed to converge"
  breaks_syntax: "^error: Fix introduced a syntax error"

# The enabled rules. Ruff does not subtract per-file ignores from this list.
context:
  command: [$bin, check, --no-cache, --show-settings, $path]
  list:
    format: regex
    section: '(?s)^linter\.rules\.enabled = \[(.*?)\]'
    pattern: '(?<name>[\w-]+)(?: \((?<code>\w+)\))?,'
    names: [$.code, $.name]

rules:
  command: [$bin, rule, --all, --output-format, json]
  list: {format: json, records: "$[*]", names: [$.code, $.name], unlisted: [invalid-syntax]}

sample: {app.py: "import os\n", ruff.toml: "lint.select = [\"F\"]\n"}
