name: ruff
description: Ruff, the Python linter
version: [$bin, --version]
config_files: [ruff.toml, .ruff.toml, pyproject.toml]
state: [.ruff_cache]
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
  run_wide: '\b(fix|fix-only|unsafe-fixes|show-fixes|output-format|force-exclude|respect-gitignore|required-version|requires-python)\W*='
  alone: '\bextend\W*='
  # Without a config, the folder in which Ruff starts decides which imports are the project's own.
  root: {file: pyproject.toml, text: "[tool.ruff]\n", pattern: '(?m)^\[tool\.ruff[].]'}
  # The rules that are left out here ask where the project's root is.
  args: '^(--(extend-)?(select|ignore)=?)?(((E|W|F|B|C4|C90|D|UP|SIM|PIE|PL[CERW]?|PERF|FURB|Q|COM|RET|RUF|S|T10|T20)\d*),?)*$'

check:
  command: [$bin, check, --no-cache, --output-format, json, $path]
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
