description: With 130 unused variables in one function, the fix gives up after 100.
stages:
  - steps:
      - sh: for n in $(seq 130); do echo "    slot_$n = $n"; done >> slots.py
    files:
      - path: slots.py
        fix:
          args: [--select, F841, --unsafe-fixes, slots.py]
          omits: [slot_]
          xfail:
            reason: it fails to converge after 100 rounds
            only: [omits, converges]
            issue: https://github.com/astral-sh/ruff/issues/6754
