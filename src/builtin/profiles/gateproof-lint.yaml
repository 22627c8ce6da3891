name: gateproof
description: gateproof's own linter, for Claude Code plugins
version: [$bin, --version]

check:
  command: [$bin, lint, ., --format, json]
  exit: {clean: [0], findings: [1]}
  scope: project
  report:
    format: json
    findings: $.findings[*]
    fields: {rule: $.rule, file: $.file, line: $.line, column: $.column, message: $.message, severity: $.severity}
    fails_on: [error]

fix:
  command: [$bin, lint, ., --fix]
  exit: [0, 1]

context:
  command: [$bin, lint, ., --explain, $path]
  # No rule applies to a file that is excluded.
  allow_empty: true
  list: &list {format: regex, pattern: '^(?<id>[a-z-]+) ', names: [$.id]}

rules:
  command: [$bin, lint, --rules]
  list: *list

sample:
  .claude-plugin/plugin.json: "{\"name\": \"sample\"}\n"
# Claude Code does not load a file of hooks that has a byte order mark, and the linter says so.
vary: [crlf, executable, odd-path, c-locale]
