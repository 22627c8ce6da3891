version: 1
plugin: ../plugin
