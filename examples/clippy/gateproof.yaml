version: 1
target: clippy
