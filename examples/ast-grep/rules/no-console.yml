id: no-console
language: JavaScript
severity: error
message: Use the logger.
rule: {pattern: console.log($$$ARGS)}
fix: logger.info($$$ARGS)
