guard:
  deny:
    - git push
  none:
    - ls
