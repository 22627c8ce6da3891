name: codespell
description: codespell, the checker for common misspellings
version: [$bin, --version]
project_config_files: [.codespellrc, setup.cfg, pyproject.toml]
batch: {config: each-run, files: [.codespellrc, setup.cfg, pyproject.toml], alone: 'skip|hidden|summary|count|context'}

check:
  # By default it skips a binary file in silence, and a config can hide findings.
  command: [$bin, --quiet-level=32, --interactive=0, --disable-colors, $path]
  exit: {clean: [0], findings: [65]}
  report:
    format: regex
    pattern: '^(?<file>.+?)(?::(?<line>\d+))?: (?<message>(?<quote>\S+) ==> .*)$'
    ignore: '^(Used config files:|    \d+: |[>:]( |$)|-+8<-+$|SUMMARY:$|\S+ +\d+$)'
    fields:
      rule: misspelling
    errors: &errors
      - {pattern: '^WARNING: Binary file: (?<file>.*)$', ignored: true}

fix:
  command: [$bin, --quiet-level=32, --interactive=0, --disable-colors, --write-changes, $path]
  exit: [0, 65]
  errors: *errors

sample: {notes.txt: "Recieve the notes.\n"}
