version: 1
target: vale
