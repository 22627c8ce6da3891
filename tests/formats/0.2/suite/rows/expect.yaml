defaults: {path: a.md, check: {exact: true}}
rows:
  typo:
    source: "teh end\n"
    check: {report: [{quote: teh, count: ">=1"}]}
    fix: {after: "the end\n", adds_none: [spelling], preserves: [wc, -l]}
  known:
    source: "hte end\n"
    check: {failing: 1, exact: false, xfail: it knows one typo}
