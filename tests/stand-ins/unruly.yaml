name: unruly
bin: ./unruly
sample: {a.txt: "teh\n"}
batch: {config: each-file}
check:
  command: [$bin, check, $path]
  exit: {clean: [0], findings: [1]}
  report:
    format: regex
    pattern: '^(?<file>[^:]+):(?<line>\d+): (?<rule>\w+)$'
    unparsed: $[?@.rule == 'syntax']
    errors: [^giving up]
fix:
  command: [$bin, fix, $path]
  exit: [0, 1]
  errors: [^giving up]
