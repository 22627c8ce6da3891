name: vale
description: Vale, the prose linter
version: [$bin, --version]
config_files: [.vale.ini, _vale.ini, vale.ini, .vale, _vale]
state: [~/.config/vale, ~/.local/share/vale, ~/Library/Application Support/vale]
# A section that does not start with `*`, or has a folder, is matched from where Vale starts.
batch: {config: each-run, alone: '(?m)^\s*\[([^*]|.*/)'}

check:
  command: [$bin, --output=JSON, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $.*[*]
    fields:
      rule: $.Check
      file: $key
      line: $.Line
      column: $.Span[0]
      end_column: $.Span[1]
      quote: $.Match
      message: $.Message
      severity: $.Severity
    fails_on: [error]
    positions: {end: inclusive, counts_bom: true}

select:
  wrapper: &wrapper [python3, -B, $scripts/vale_wrapper.py]

ruleset:
  wrapper: *wrapper
  rules:
    command: [python3, -B, $scripts/vale_wrapper.py, --list, $path]
    list: {format: json, records: "$[*]", names: ["$[0]", "$[1]"], extensible: true}
  found_by: {files: "**/*.yml", pattern: '^extends: *(existence|substitution|occurrence|repetition|consistency|conditional|capitalization|metric|spelling|sequence|script)\b'}

sample:
  notes.md: "Read the the notes.\n"
  .vale.ini: "[*.md]\nVale.Repetition = YES\n"
