description: A URL is not prose, and mending its spelling breaks the link.
stages:
  - files:
      - path: links.txt
        check:
          absent: [{quote: recieve}]
          xfail:
            reason: words in a URL are reported
            issue: https://github.com/codespell-project/codespell/issues/3677
        fix:
          xfail:
            reason: the URL is rewritten
            issue: https://github.com/codespell-project/codespell/issues/3211
