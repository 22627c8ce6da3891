description: With a BOM, CRLF and mode 755 the finding is the same, and the fix keeps all three.
stages:
  - files:
      - path: src/lib.rs
        check:
          failing: 0
          reporting: 1
          report:
            - {rule: "clippy::len_zero", file: src/lib.rs, line: 1, column: 45, end_column: 57, quote: v.len() == 0, severity: warning}
        fix:
          after: "\ufeffpub fn f(v: &[u8]) -> (&str, bool) { (\"é😀\", v.is_empty()) }\r\n"
