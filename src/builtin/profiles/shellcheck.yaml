name: shellcheck
description: ShellCheck, the linter for shell scripts
version: [$bin, --version]
config_files: [.shellcheckrc, shellcheckrc]
# A BOM and CRLF break a script, and are rightly findings of their own.
vary: [executable, odd-path, c-locale]
batch: {config: each-file, alone: 'source', args: '--enable=all|--include=.+'}

check:
  # Plain `json` counts a tab as up to eight columns.
  command: [$bin, --format, json1, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: json
    findings: $.comments[*]
    fields:
      rule: SC{$.code}
      file: $.file
      line: $.line
      column: $.column
      end_line: $.endLine
      end_column: $.endColumn
      message: $.message
      severity: $.level
    aliases: $.code
    errors:
      - records: $.comments[?@.code == 1134]
        message: $.message
    # It has stopped parsing, or does not know the shell.
    unparsed: $.comments[?@.code >= 1070 && @.code <= 1073 || @.code == 1088 || @.code == 1089]

fix:
  command: [$bin, --format, diff, $path]
  exit: [0, 1]
  patch: true

select:
  pattern: '^SC[1-3]\d{3}$'
  # The others are those by which it says that it has not read the file.
  args: [--enable=all, "--include=SC1070,SC1071,SC1072,SC1073,SC1088,SC1089,SC1134,$rules"]

sample: {run.sh: "#!/bin/sh\necho $1\n"}
