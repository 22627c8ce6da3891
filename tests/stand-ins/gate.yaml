name: gate
bin: ./gate
version: [$bin, version]
state: [.cache]
config_files: [gate.toml]
check:
  command: [$bin, check, $path]
  exit: [0, 1]
  report:
    format: json
    findings: $.findings[*]
    fields: {rule: $.rule, line: $.line, quote: $.quote, message: $.message, fails: $.fails}
fix:
  command: [$bin, fix, $path]
  exit: {ok: [0], ambiguous: [1]}
context:
  command: [$bin, context, $path]
hook:
  events:
    Stop: [{hooks: [{type: command, command: gate hook}]}]
log:
  command: [$bin, log]
  records: $[*]
  values: {failing: {last: $.failing}}
