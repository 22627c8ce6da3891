version: 1
strict: true
target: pylint
