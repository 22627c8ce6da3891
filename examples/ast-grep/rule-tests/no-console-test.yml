id: no-console
valid:
  - logger.info(1)
invalid:
  - console.log(1)
