# Without endings, it is the language of every other file.
endings: []
is_prose: true
statement: Start.
