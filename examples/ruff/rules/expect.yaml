defaults:
  path: app.py
  project: {ruff.toml: "lint.select = ['E7', 'F']\n"}
  check: {exact: true}
rows:
  used-import:
    source: "import os\n\nos.getcwd()\n"
    fix: {}
  unused-import:
    source: "import os\n\nprint()\n"
    check: {report: [{rule: F401, line: 1, quote: os, replacement: "", fails: true}]}
    fix: {after: "\nprint()\n"}
  not-in:
    source: "print(not 1 in [])\n"
    check: {report: [{rule: E713, line: 1, fails: true}]}
    fix: {after: "print(1 not in [])\n"}
  a-rule-that-is-off:
    source: "import os\n"
    project: {ruff.toml: "lint.select = ['E7']\n"}
    fix: {}
  a-file-that-is-let-off:
    source: "import os\n"
    project: {ruff.toml: "lint.select = ['F']\nlint.per-file-ignores = {'app.py' = ['F401']}\n"}
    fix: {}
