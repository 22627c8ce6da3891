version: 1
target: mypy
