native: ../rule-tests/*.yml
# A snapshot is only about the first match, so these keys say the rest.
rows:
  no-console-test.yml/invalid-1:
    check: {exact: true, failing: 1, report: [{rule: no-console, line: 1, column: 1}]}
    fix: {after: logger.info(1)}
