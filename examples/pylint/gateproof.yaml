version: 1
target: pylint
