description: A comment inside the rewritten expression should survive the fix.
stages:
  - files:
      - path: src/lib.rs
        fix:
          omits: [then_some]
          names: [agreed with billing]
          xfail:
            reason: the comment is dropped
            only: [names]
            issue: https://github.com/rust-lang/rust-clippy/issues/14535
