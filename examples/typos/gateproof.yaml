version: 1
target: typos
