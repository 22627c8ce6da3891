description: A formatter's one finding is that it would change the file.
defaults: {path: app.py, check: {exact: true}}
rows:
  formatted:
    source: "x = \"é😀\"\n"
    fix: {}
  spacing:
    source: "x='é😀'\n"
    check: {report: [{rule: format, file: app.py, message: would change}]}
    fix: {after: "x = \"é😀\"\n"}
    # Black drops a byte order mark.
    vary: [crlf, executable, odd-path, c-locale]
  keeps-quotes-if-told-to:
    source: "x = 'a'\n"
    project: {pyproject.toml: "[tool.black]\nskip-string-normalization = true\n"}
    fix: {}
