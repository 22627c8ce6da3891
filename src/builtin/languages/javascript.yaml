endings: [js, mjs, cjs, jsx, ts, mts, cts, tsx]
line_comment: //
block_comment: [/*, "*/"]
# What looks like a comment before a tag may be text in JSX.
strings: |-
  (?x) "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*' | `(?:[^`\\]|\\[\s\S])*` | //.*\s*<[/\w]
joins_line_above: "([`"
parentheses: true
keywords: [as, async, await, case, catch, class, const, default, delete, do, else, enum, export, extends, finally, for, from, function,
  if, implements, import, in, instanceof, interface, keyof, let, new, of, return, satisfies, static, switch, throw, try, type, typeof,
  var, void, while, yield]
line_edits:
  nest-inline: {before: "if (ok) "}
  nest-else: {before: "if (ok) ", after: " else other();"}
  same-line: {after: " other();"}
  no-semicolon: {above: start}
nestings:
  nest-block: {head: "{\n", indent: "  ", tail: "}\n"}
statement: start();
expression_edits:
  arrow: {before: "(() => ", after: )}
  object: {before: "({ w: ", after: " })"}
  power: {after: " ** 2"}
  optional: {after: "?.w"}
