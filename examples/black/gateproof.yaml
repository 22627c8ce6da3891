version: 1
target: black
