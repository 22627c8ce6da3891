description: Any tool that prints SARIF; extend it with `check.command`
check:
  # Tools differ on the code for findings, but none may give it with an empty log.
  exit: {ok: [0], findings: [1, 2]}
  report:
    format: sarif
