rules:
  - id: no-shell
    languages: [python]
    severity: ERROR
    message: A shell would read this command.
    pattern: subprocess.run($COMMAND, shell=True)
    fix: subprocess.run(shlex.split($COMMAND))
