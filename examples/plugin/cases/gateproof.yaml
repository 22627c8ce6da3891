version: 1
name: shipshape
plugin: ..
