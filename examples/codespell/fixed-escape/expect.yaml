description: The `n` of an escape does not start a word.
stages:
  - files:
      - path: main.c
        check:
          failing: 0
          xfail:
            reason: it reports `nin`
            versions: "<2.3"
            issue: https://github.com/codespell-project/codespell/issues/1774
