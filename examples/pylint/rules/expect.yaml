description: Each file says on its own lines what Pylint finds there.
each: "*.py"
project:
  .pylintrc: "[MAIN]\ndisable = missing-module-docstring, invalid-name, multiple-statements\n"
defaults:
  check: {markers: '# ((?<line>[-+]\d+): )?\[(?<rule>[a-z, -]+)\]'}
rows:
  wide.py:
    check:
      report:
        - {messageId: W0104, line: 1, quote: name, fails: true}
        - {rule: fixme, line: 1, column: 21, fails: true}
  imports.py:
    check: {failing: 2}
