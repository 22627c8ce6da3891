name: sqlfluff
version: [$bin, --version]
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
      end_line: $.end_line_no
      end_column: $.end_line_pos
      message: $.description
      fails: {from: $.warning, map: {true: false, false: true}}
    unparsed: $[*].violations[?@.code == 'PRS' || @.code == 'LXR' || @.code == 'TMP']
fix:
  command: [$bin, fix, $path]
  exit: [0, 1]
