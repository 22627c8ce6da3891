plugin: ../plugin
