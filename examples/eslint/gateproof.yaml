version: 1
target: eslint
