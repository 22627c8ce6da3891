name: aura
description: Aura, which checks and repairs a machine's agent setup
reserved: [--json, --home, --path]
# Its undo journal has timestamps for names.
state: [~/agents/.backups]
journal: [~/agents/.backups]
# Most of its checks are about the machine, and read nothing in the project.
reads: false

check:
  command: [$bin, check, --json, --home, <HOME>, --path, <PATH>]
  # Findings never change the exit code; 2 and 3 mean that it could not check.
  exit: [0]
  scope: project
  report:
    format: json
    findings: $.findings[*]
    fields:
      rule: $.checkId
      file: ["$.locations[0].path", null]
      line: ["$.locations[0].line", null]
      column: ["$.locations[0].column", null]
      message: $.message
      severity: $.severity
    fails_on: [error]
    errors:
      - records: $.diagnostics[*]
        message: "{$.id}: {$.message}"
      - records: $[?@ == $.status && @ == 'operational-error']
        message: its status is {$}
      - records: $.summary[?@ == $.summary.exitCode && $.summary.exitCode != 0]
        message: it exited 0, and its summary says {$}

fix:
  command: [$bin, check, --fix, --yes, --home, <HOME>, --path, <PATH>]

context:
  command: [$bin, check, --json, --home, <HOME>, --path, <PATH>]
  list:
    format: json
    records: $.passedChecks[*]
    names: [$.id]

run: [$bin, $args, --home, <HOME>, --path, <PATH>]
