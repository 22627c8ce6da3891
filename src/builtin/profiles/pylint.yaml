name: pylint
description: Pylint, the Python linter
version: [$bin, --version]
config_files: [pylintrc, .pylintrc, pylintrc.toml, .pylintrc.toml, pyproject.toml, setup.cfg]
project_config_files: [tox.ini]
state: [~/.cache/pylint, ~/Library/Caches/pylint]

check:
  command: [$bin, --output-format, json2, --persistent, n, $path]
  # A bit for each kind of message. 1 is a fatal one, and 32 bad usage.
  exit: {ok: [0], findings: {bits: [2, 4, 8, 16]}}
  report:
    format: json
    findings: $.messages[*]
    fields:
      rule: $.symbol
      file: $.path
      line: $.line
      column: $.column
      end_line: [$.endLine, null]
      end_column: [$.endColumn, null]
      message: $.message
      severity: $.type
      messageId: $.messageId
    aliases: $.messageId
    fails_on: [error, warning, refactor, convention]
    positions: {unit: bytes, columns_from_zero: true, line_ends: cr}
    # These come from the tokens, and the rest from the syntax tree.
    rule_units: {trailing-whitespace: characters, fixme: characters, anomalous-backslash-in-string: characters}
    errors:
      - records: $.messages[?@.type == 'fatal']
        message: $.message
    unparsed: $.messages[?@.symbol == 'syntax-error']

# Its silence about a file that it cannot read or parse would mean nothing.
select: [--disable=all, "--enable=F,syntax-error,$rules"]

rules:
  command: [$bin, --list-msgs]
  list: {format: regex, pattern: '^:(?<name>[\w-]+) \((?<code>\w+)\)', ignore: '^(\s|\S+mittable messages)', names: [$.name, $.code], extensible: true}

sample: {app.py: "\"\"\"An app.\"\"\"\nimport os\n"}
