version: 1
target: sqlfluff
