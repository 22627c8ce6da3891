name: codespell
description: codespell, the checker for common misspellings
version: [$bin, --version]

check:
  command: [$bin, $path]
  exit: {clean: [0], findings: [65]}
  report:
    format: regex
    pattern: '^(?<file>.+?)(?::(?<line>\d+))?: (?<message>(?<quote>\S+) ==> .*)$'
    ignore: '^(Used config files:|    \d+: )'
    fields:
      rule: misspelling

fix:
  command: [$bin, --write-changes, $path]
  exit: [0, 65]

sample: {notes.txt: "Recieve the notes.\n"}
