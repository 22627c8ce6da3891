endings: [sh, bash]
line_comment: "#"
# `$#` and `${#a}` start no comment.
strings: |-
  (?x) '[^']*' | "(?:[^"\\]|\\[\s\S])*" | \$\{[^}\n]*\} | \$[\w\#?@*!]\w*
word: '[\w./-][\w./\#-]*'
continuation: \
line_edits:
  nest-inline: {before: "if true; then ", after: "; fi"}
  same-line: {after: "; true"}
  after-and: {before: "true && "}
  in-backticks: {before: "out=`", after: "`"}
  in-quotes: {before: 'out="$(', after: ')"'}
statement: "true"
