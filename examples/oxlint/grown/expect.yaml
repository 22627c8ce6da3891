# Faults that `sweep --grow` finds.
defaults:
  path: app.js
  fix: {may_change: true}
rows:
  new-fused-with-throw:
    rule: unicorn(throw-new-error)
    source: "throw(TypeError)('late');\n"
    fix:
      keeps_code: {seed: "throw TypeError('late');\n"}
      xfail: {reason: it writes `thrownew` and nothing is thrown, only: [keeps_code]}
  brace-in-a-comment:
    rule: eslint(sort-keys)
    source: "use({width: 1, // in pixels\n height: 2});\n"
    fix:
      xfail: {reason: the closing brace lands in the comment, only: [parses]}
  declarations-collide:
    rule: eslint(no-else-return)
    source: "function pick(done) { if (ready) { if (done) return 1; else { let size; } var size; } }\n"
    fix:
      xfail: {reason: "`size` is declared twice once the block is gone", only: [parses]}
