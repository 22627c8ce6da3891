endings: [md, markdown]
block_comment: ["<!--", "-->"]
is_prose: true
nestings:
  nest-block: {first: "- ", indent: "  "}
  nest-numbered: {first: "1. ", indent: "   "}
  nest-quote: {indent: "> "}
statement: "Start.\n"
