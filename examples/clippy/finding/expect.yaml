description: A finding after `é😀` has its place in characters, and the fix mends it.
stages:
  - files:
      - path: src/lib.rs
        check:
          failing: 0
          reporting: 1
          report:
            - {rule: "clippy::len_zero", file: src/lib.rs, line: 1, column: 45, end_column: 57, quote: v.len() == 0, severity: warning}
        fix:
          after: |
            pub fn f(v: &[u8]) -> (&str, bool) { ("é😀", v.is_empty()) }
