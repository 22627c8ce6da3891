version: 1
strict: true
target: sqlfluff
