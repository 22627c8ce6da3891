description: At the top level, `additionalContext` is dropped without a word.
stages:
  - hook:
      event: SessionStart
      context: {names: [Use tabs]}
      xfail:
        reason: additionalContext is outside hookSpecificOutput
        only: [context, valid]
        issue: https://github.com/anthropics/claude-code/issues/53682
