name: kapi
description: neokapi's content gate, with its rule store, hooks and log
env:
  KAPI_CONFIG_DIR: <HOME>/config
  KAPI_DATA_DIR: <HOME>/data/kapi
  KAPI_NO_PROJECT: 1
  KAPI_PLUGINS_DIR_ONLY: 1
  KAPI_TELEMETRY: 0
  XDG_CACHE_HOME: <HOME>/cache
  XDG_DATA_HOME: <HOME>/data
state: [.kapi, ~/cache, ~/config, ~/data]

check:
  command: [$bin, check, $path, --json, -p, kapi.yaml]
  exit: {clean: [0], findings: [3]}
  report:
    format: json
    # Some builds print this after a failing report, and it only repeats exit 3.
    ignore: '^\{"error": ?"[^"]*", ?"code": ?"gate"\}$'
    findings: $.findings[*]
    # A clean report may leave its list out, so the summary is what must be there.
    require: $.summary
    counts: {failing: $.summary.failing, reporting: $.summary.reporting}
    fields:
      rule: $.rule
      file: [$.location.file, null]
      block: [$.location.block, null]
      quote: [$.location.snippet, null]
      message: $.message
      fails: [$.fails, false]
      suggested: [$.suggested, false]
    errors:
      - records: $[?@ == $.verdict && @ == 'did_not_run']
        message: its verdict is {$}
      - records: $[?@ == $.schema && !match(@, 'kapi[.]check/.*')]
        message: its output has the schema {$}

fix:
  command: [$bin, fix, $path, -p, kapi.yaml]
  # 1 is both "a fix did not land" and the code of any other error.
  exit: {ok: [0], ambiguous: [1]}
  # A translation is known by its path, and is never opened.
  skips_by_path: true

context:
  command: [$bin, context, $path, -p, kapi.yaml]

run: [$bin, $args, -p, kapi.yaml]
actors:
  person: {KAPI_ACTOR: person}
  agent: {KAPI_ACTOR: agent, KAPI_AGENT_NAME: claude-code, KAPI_AGENT_SESSION: gate-conformance}
steps:
  keep:
    lookup:
      command: [$bin, rules, --json, -p, kapi.yaml]
      records: $.decisions[*]
      key: $.sentence
      found: $.id
    command: [$bin, rules, --keep, $found, $use, $advisory, -p, kapi.yaml]
    options:
      use: {text: [--use, $value]}
      advisory: {flag: [--advisory]}
  narrow:
    lookup:
      command: [$bin, rules, list, --json, -p, kapi.yaml]
      records: $.groups[*].rules[*]
      key: $.sentence
      found: $.id
    command: [$bin, rules, narrow, $found, $to, -p, kapi.yaml]
    options:
      to: {text: [--to, $value], default: ""}

hook:
  session: gate-conformance
  silent: true
  # Hooks get no -p, so they have to find the project themselves.
  env: {KAPI_NO_PROJECT: ""}
  events:
    PreToolUse:
      - matcher: Edit|Write|MultiEdit
        hooks: [{type: command, command: kapi hook pre-edit}]
    PostToolUse:
      - matcher: Edit|Write|MultiEdit
        hooks: [{type: command, command: kapi hook post-edit}]
    Stop:
      - hooks: [{type: command, command: kapi hook stop}]

log:
  command: [$bin, context, log, --session, gate-conformance, --json, -p, kapi.yaml]
  # Newest first. An agent's notes are in the same session, and have no `check`.
  records: $.operations[?@.check]
  require: $.operations
  values:
    failing: {first: [$.check.failing, 0]}
    caught: {sum: [$.caught, 0]}
    runs: {sum: 1}

sample:
  docs/guide.md: "# Guide\n\nStart here.\n"
  kapi.yaml: |
    version: v1
    name: sample
    defaults: {source_language: en}
    collections:
      - {name: docs, source_only: true, content: [{path: "docs/*.md"}]}
