description: The Bash guard denies, asks, or keeps quiet. No command is really run.
guard:
  deny:
    - {command: git push origin main --force, names: [use --force-with-lease]}
  ask:
    - {command: rm -rf build, user: {names: [removes a whole folder]}}
  none:
    - git push --force-with-lease
