name: sh
bin: /bin/sh
check:
  command: [$bin, -c, '! grep -no "$WORD" "$0"', $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    pattern: '^(?<line>\d+):(?<quote>.+)$'
    fields: {rule: spelling}
fix:
  command: [$bin, -c, 'TEXT=$(sed s/teh/the/ "$0"); echo "$TEXT" > "$0"', $path]
context:
  command: [$bin, -c, 'echo Write the, not teh.']
hook:
  events:
    Stop: [{hooks: [{type: command, command: "! grep teh a.md >&2 || exit 2"}]}]
