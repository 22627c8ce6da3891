description: Without `hookEventName` the whole answer is refused.
stages:
  - hook:
      event: SessionStart
      context: {names: [Use tabs]}
      xfail:
        reason: hookEventName is missing
        only: [context, valid]
        issue: https://github.com/studiomeyer-io/local-memory-mcp/issues/20
