description: After a BOM, a fix on the first line lands one character early and damages the text.
stages:
  - files:
      - path: notes.md
        fix:
          after: "\ufeff# é😀 <https://example.com>\r\n"
          xfail: the fix does not count the BOM
