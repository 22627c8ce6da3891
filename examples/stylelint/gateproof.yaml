version: 1
target: stylelint
