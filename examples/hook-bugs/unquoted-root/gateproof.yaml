plugin: my plugin
strict: true
