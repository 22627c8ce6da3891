# What `format: sarif` means. A profile's own keys are laid over these.
check:
  report:
    findings: $.runs[*].results[*]
    fields:
      rule: [$.ruleId, $.rule.id, null]
      file: ["$.locations[0].physicalLocation.artifactLocation.uri", null]
      line: ["$.locations[0].physicalLocation.region.startLine", null]
      column: ["$.locations[0].physicalLocation.region.startColumn", null]
      end_line: ["$.locations[0].physicalLocation.region.endLine", null]
      end_column: ["$.locations[0].physicalLocation.region.endColumn", null]
      quote: ["$.locations[0].physicalLocation.region.quote", null]
      message: [$.message.text, $.message.markdown, null]
      severity: [$.level, warning]
    fails_on: [error]
    # The format has no word for it, and these are the names that tools give it.
    unparsed: $.runs[*].results[?match(@.ruleId, '.*([Ii]nvalid.?[Ss]yntax|[Ss]yntax.?[Ee]rror|[Pp]ars(e|ing).?[Ee]rror)')]
    errors:
      - records: $.runs[*].invocations[?@.executionSuccessful == false]
      - records: $.runs[?!@.results]
        message: a run has no `results`
      - records: $[?@ == $.runs && length(@) == 0]
        message: the log has no run
