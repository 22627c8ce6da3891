name: typos
description: typos, the spell checker for source code
version: [$bin, --version]
config_files: [typos.toml, _typos.toml, .typos.toml, pyproject.toml, Cargo.toml]
batch: {config: each-file, alone: '\bfiles\b'}

check:
  command: [$bin, --format, json, --sort, $path]
  exit: {clean: [0], findings: [2]}
  report:
    format: jsonl
    findings: $[?@.type == 'typo']
    fields:
      rule: typo
      file: $.path
      # A typo in a file's name has no line.
      line: [$.line_num, null]
      column: $.byte_offset
      quote: $.typo
      replacement: ["$.corrections[0]", null]
      message: ["`{$.typo}` should be `{$.corrections[*]}`", "`{$.typo}` is disallowed"]
    positions: {unit: bytes, columns_from_zero: true, counts_bom: true}
    errors:
      - records: $[?@.type == 'error']

fix:
  command: [$bin, --write-changes, --sort, $path]
  exit: [0, 2]

sample: {notes.txt: "Read teh notes.\n"}
