description: One case on every surface that needs no agent.
tags: [stored]
stages:
  - name: before
    hook: {event: stop, blocks: true, names: [teh end]}
  - files:
      - path: a.md
        check:
          failing: 1
          report: [{rule: spelling, line: 1, quote: teh}]
          absent: [{quote: end}]
        fix: {after: "the end\n", failing: 0}
        context: {names: [spelling], xfail: the rule is not named}
  - steps:
      - write: {path: b.md, content: "b\n"}
    commands:
      - args: [-c, rm -f b.md]
        changes: {b.md: removed}
        converges: true
