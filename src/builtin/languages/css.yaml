endings: [css, scss, less]
block_comment: [/*, "*/"]
strings: |-
  (?x) "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*' | url\([^)"']*\)
word: '[\w#%-]+'
nestings:
  nest-block: {head: "@media print {\n", indent: "  ", tail: "}\n"}
statement: "b { top: 0; }"
