id: no-console
snapshots:
  console.log(1):
    fixed: logger.info(1)
    labels:
    - source: console.log(1)
      style: primary
      start: 0
      end: 14
