plugin: my plugin
