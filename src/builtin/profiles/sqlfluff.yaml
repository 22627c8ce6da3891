name: sqlfluff
description: SQLFluff, the SQL linter
version: [$bin, --version]
# A full batch of long queries takes half a minute.
timeout: 2m
config_files: [.sqlfluff, pyproject.toml, setup.cfg, tox.ini, pep8.ini]
project_config_files: [.sqlfluffignore]
select:
  # Of a folder's config files, this one has the last word.
  file: {path: pyproject.toml, text: "[tool.sqlfluff.core]\nrules = \"$rule\"\nexclude_rules = \"None\"\n"}
  unless: []
  args: [--rules=$rules]
comments: |-
  '(?:[^'\\]|\\[\s\S])*'|"[^"]*"|(?<comment>--.*|/\*[\s\S]*?\*/)
batch:
  config: each-file
  rows: 600
  sample: 3
  args: '--rules=.+'
  # SQLFluff takes these from the config of the folder in which it starts.
  run_wide: '(?im)(templater|processes|sql_file_exts|fix_even_unparsable|large_file_skip_\w+|verbose)(\W*=|\s*:[^\]\n]*$)'
  alone: '(?i)_paths?\W*[=:]'

crashes: {rule-threw: 'Unexpected exception: [^"\n]*'}

check:
  command: [$bin, lint, --format, json, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $[*].violations[*]
    fields:
      rule: $.code
      file: $parent.filepath
      line: $.start_line_no
      column: $.start_line_pos
      end_line: [$.end_line_no, null]
      end_column: [$.end_line_pos, null]
      message: $.description
      fails: {from: $.warning, map: {true: false, false: true}}
      name: $.name
      # Only a native test has these.
      order: [$.order, null]
      fixes: [$.fixesText, null]
    aliases: $.name
    errors: &errors
      - {pattern: 'Exact file path (?<file>.+) was given but it was ignored', ignored: true}
      - {pattern: "Length of file '(?<file>.+)' is \\d+ \\w+ which is over the limit", ignored: true}
    unparsed: $[*].violations[?@.code == 'PRS' || @.code == 'LXR' || @.code == 'TMP']

fix:
  command: [$bin, fix, $path]
  exit: [0, 1]
  errors: *errors
  loops: Loop limit on fixes reached
  breaks_syntax: Fixes for \S+ not applied, as it would result in an unparsable file

rules:
  command: [$bin, rules]
  list: {format: regex, pattern: '^(?<code>\w+): (?:\[(?<name>[\w.]+)\])?', ignore: '^(====|\s)', names: [$.code, $.name], unlisted: [PRS, LXR, TMP, NOQA]}

native:
  read: [python3, -B, $scripts/python_of.py, $scripts/sqlfluff_read.py, $bin]
  wrapper: [python3, -B, $scripts/python_of.py, $scripts/sqlfluff_run.py]
  found_by: {files: "**/*.{yml,yaml}", pattern: '(?s)^rule:.*^\s+(pass|fail)_str:'}

sample:
  query.sql: "SELECT a from t\n"
  .sqlfluff: "[sqlfluff]\ndialect = ansi\n"
