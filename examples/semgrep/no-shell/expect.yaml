defaults: {path: app.py, rule: no-shell, check: {exact: true}}
rows:
  clean:
    source: "subprocess.run(command)\n"
  after-wide-letters:
    source: "print(\"é😀\", subprocess.run(command, shell=True))\n"
    check: {report: [{rule: no-shell, line: 1, column: 13, quote: "subprocess.run(command, shell=True)"}]}
    fix: {passes: 1, after: "print(\"é😀\", subprocess.run(shlex.split(command)))\n"}
