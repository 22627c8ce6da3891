# Faults that `sweep --grow` finds.
defaults:
  path: app.py
  fix: {may_change: true}
rows:
  fused-with-return:
    rule: FURB188
    source: "def stem(name):\n    return(name[3:])if name.startswith('ab-') else name\n"
    fix:
      args: [--target-version=py313, app.py]
      keeps_code: {seed: "def stem(name):\n    return name[3:] if name.startswith('ab-') else name\n"}
      xfail: {reason: "`return` and `name` become one word", only: [keeps_code]}
  split-in-two:
    rule: E714
    source: "assert not (lookup\n(key) is None)\n"
    fix:
      keeps_code: {seed: "assert not (lookup(key) is None)\n"}
      xfail: {reason: "without the parentheses, only `lookup` is asserted", only: [keeps_code]}
  comma-in-a-comment:
    rule: RUF022
    source: "__all__ = ['pear'  # ripe\n, 'fig', 'apple']\n"
    fix:
      keeps_code: {seed: "__all__ = ['pear', 'fig', 'apple']\n"}
      xfail: {reason: the comma lands in the comment, only: [keeps_code]}
  mode-in-parentheses:
    rule: UP015
    source: "open(path, ('r'), encoding='utf-8')\n"
    fix:
      xfail: {reason: the fix makes a syntax error, only: [parses]}
