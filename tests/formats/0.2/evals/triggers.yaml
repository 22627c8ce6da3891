[{query: Hello, owner: none}]
