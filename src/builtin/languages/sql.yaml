endings: [sql]
line_comment: --
block_comment: [/*, "*/"]
# A template's tags are passed over like strings.
strings: |-
  (?x) '(?:[^'\\]|\\[\s\S])*' | "[^"]*" | `[^`]*` | \{\{[\s\S]*?\}\} | \{%[\s\S]*?%\} | \{\#[\s\S]*?\#\}
parentheses: true
keywords: [all, and, as, between, by, case, create, distinct, else, end, from, group, having, in, inner, insert, into, is, join, left,
  like, limit, not, "on", or, order, select, set, table, then, union, update, using, values, when, where, with]
line_edits:
  same-line: {after: "; SELECT 1"}
nestings:
  nest-block: {head: "SELECT * FROM (\n", indent: "    ", tail: ") AS nested\n"}
statement: SELECT 1;
