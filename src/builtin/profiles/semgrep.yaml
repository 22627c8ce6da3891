name: semgrep
description: semgrep, the pattern-based scanner
# Without --experimental it takes ten times as long to say.
version: [$bin, --experimental, --version]
timeout: 2m
env:
  SEMGREP_SEND_METRICS: "off"
  SEMGREP_ENABLE_VERSION_CHECK: 0
  SEMGREP_RULES: .semgrep.yml
  # It runs `git describe --dirty` where it is installed, which writes to a repository around its venv.
  GIT_DIR: <WORKSPACE>/.git
project_config_files: [.semgrep.yml, .semgrepignore]
state: [~/.semgrep, ~/.config/.semgrep, ~/.cache]
batch: {config: each-run, files: [.semgrep.yml], alone: 'paths', rows: 1000, sample: 3}

check:
  # With optimizations, a file that lacks a rule's words is not even parsed.
  command: [$bin, scan, --json, --error, --quiet, --no-git-ignore, --no-rewrite-rule-ids, --optimizations=none, $path]
  exit: {ok: [0], findings: [1]}
  report:
    format: json
    findings: $['results','errors'][*]
    fields:
      rule: [$.check_id, syntax-error]
      file: [$.path, null]
      line: [$.start.line, "$.spans[0].start.line", null]
      column: [$.start.col, null]
      end_line: [$.end.line, null]
      end_column: [$.end.col, null]
      message: [$.extra.message, $.message]
      severity: [$.extra.severity, $.level]
      replacement: [$.extra.fix, null]
    positions: {unit: bytes, counts_bom: true}
    errors:
      - records: $.errors[?!search(@.message, '^(Syntax|Lexical|Other syntax) error')]
        message: $.message
      - {records: "$[?length(@.scanned) == 0]", message: no rule is for this file, ignored: true}
    unparsed: $.errors[*]
    edit: {start: $.start.offset, end: $.end.offset, text: $.extra.fix}

fix:
  command: [$bin, scan, --json, --autofix, --quiet, --no-git-ignore, --no-rewrite-rule-ids, --optimizations=none, $path]
  one_pass: true

ruleset:
  wrapper: &wrapper [python3, -B, $scripts/semgrep_wrapper.py]
  yaml: true
  rules:
    command: [python3, -B, $scripts/semgrep_rules.py]
    list: {format: json, records: "$[*]", names: ["$[0]"], unlisted: [syntax-error]}
  found_by: {files: "**/*.{yaml,yml}", pattern: '(?s)^rules:.*\blanguages:'}

native:
  read: [python3, -B, $scripts/semgrep_read.py]
  wrapper: *wrapper
  yaml: true
  found_by: {files: "**/*", pattern: '^\W*(#|//|<!--) ?ruleid:'}

sample:
  app.py: "eval(input())\n"
  .semgrep.yml: "rules:\n  - {id: no-eval, languages: [python], severity: ERROR, message: Do not use eval, pattern: eval(...)}\n"
