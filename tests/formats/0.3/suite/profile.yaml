name: sh
bin: /bin/sh
check:
  command: [$bin, -c, '! grep -no teh "$0"', $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    pattern: '^(?<line>\d+):(?<quote>.+)$'
    fields: {rule: spelling, message: Write the.}
# It drops every CR but the first line's, which a grown input shows.
fix:
  command: [$bin, -c, 'TEXT=$(sed "s/teh/the/g; 2,\$ s/\r//" "$0"); printf "%s\n" "$TEXT" > "$0"', $path]
  one_pass: true
ruleset:
  wrapper: [env]
  rules: {command: [ls, $path], list: {format: regex, pattern: '(?<id>\w+)\.rule', names: [$.id]}}
select: {wrapper: [env]}
native: {read: [sed, 's|@|$dir/../tests|', $dir/../tests/rows.jsonl]}
languages: [{endings: [note], is_prose: true}]
