version: 1
strict: true
name: shipshape
plugin: ..
