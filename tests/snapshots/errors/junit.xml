<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="17" skipped="0" failures="0" errors="15" time="0">
    <testsuite name="cases" tests="17" skipped="0" errors="15" failures="0">
        <testcase name="ambiguous check" classname="cases" time="0"/>
        <testcase name="ambiguous fix" classname="cases" time="0">
            <error message="the command exited 1, which this target also does when it breaks; write `exit: 1` if it is meant" type="error">error: ambiguous, stage &quot;1&quot;, fix doc.md
 --&gt; cases/ambiguous/expect.yaml:2:60
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                                            ^^^^^^^^^^^^^^ the command exited 1, which this target also does when it breaks; write `exit: 1` if it is meant
   = command: gate fix doc.md  (exited 1)
   = rerun: gateproof run cases/ambiguous --keep

</error>
        </testcase>
        <testcase name="exit check" classname="cases" time="0">
            <error message="the command exited 9, where only `0` or `1` is a result" type="error">error: exit, stage &quot;1&quot;, check doc.md
 --&gt; cases/exit/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command exited 9, where only `0` or `1` is a result
   = command: gate check doc.md  (exited 9)
   = rerun: gateproof run cases/exit --keep

</error>
        </testcase>
        <testcase name="exit fix" classname="cases" time="0">
            <error message="the command exited 9, where only `0` or `1` is a result" type="error">error: exit, stage &quot;1&quot;, fix doc.md
 --&gt; cases/exit/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command exited 9, where only `0` or `1` is a result
   = command: gate check doc.md  (exited 9)
   = rerun: gateproof run cases/exit --keep

</error>
        </testcase>
        <testcase name="first-step hook" classname="cases" time="0">
            <error message="a step failed: the command exited 4, where only `0` is a result" type="error">error: first-step, stage &quot;1&quot;
 --&gt; cases/first-step/expect.yaml:1:19
  |
1 | stages: [{steps: [{sh: exit 4}], hook: {}, commands: [{args: [version]}]}]
  |                   ^^^^^^^^^^^^ a step failed: the command exited 4, where only `0` is a result
   = command: /bin/sh -ec &apos;exit 4&apos;  (exited 4)
   = rerun: gateproof run cases/first-step --keep

</error>
        </testcase>
        <testcase name="first-step command" classname="cases" time="0">
            <error message="a step failed: the command exited 4, where only `0` is a result" type="error">error: first-step, stage &quot;1&quot;
 --&gt; cases/first-step/expect.yaml:1:19
  |
1 | stages: [{steps: [{sh: exit 4}], hook: {}, commands: [{args: [version]}]}]
  |                   ^^^^^^^^^^^^ a step failed: the command exited 4, where only `0` is a result
   = command: /bin/sh -ec &apos;exit 4&apos;  (exited 4)
   = rerun: gateproof run cases/first-step --keep

</error>
        </testcase>
        <testcase name="garbage check" classname="cases" time="0">
            <error message="the output is not JSON: expected value at line 1 column 1" type="error">error: garbage, stage &quot;1&quot;, check doc.md
 --&gt; cases/garbage/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the output is not JSON: expected value at line 1 column 1
   = profile: gate.yaml:10: format: json
   = command: gate check doc.md  (exited 0)
     stdout:
   │ what
   = rerun: gateproof run cases/garbage --keep

</error>
        </testcase>
        <testcase name="garbage fix" classname="cases" time="0">
            <error message="the output is not JSON: expected value at line 1 column 1" type="error">error: garbage, stage &quot;1&quot;, fix doc.md
 --&gt; cases/garbage/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the output is not JSON: expected value at line 1 column 1
   = profile: gate.yaml:10: format: json
   = command: gate check doc.md  (exited 0)
     stdout:
   │ what
   = rerun: gateproof run cases/garbage --keep

</error>
        </testcase>
        <testcase name="invalid compiles" classname="cases" time="0">
            <error message="unknown key `faling`" type="error">error: unknown key `faling`
 --&gt; cases/invalid/expect.yaml:1:42
  |
1 | stages: [{files: [{path: doc.md, check: {faling: 1}}]}]
  |                                          ^^^^^^
   = help: did you mean `failing`?

</error>
        </testcase>
        <testcase name="last-step command" classname="cases" time="0">
            <error message="a step failed: `gone` does not exist" type="error">error: last-step, stage &quot;2&quot;, command
 --&gt; cases/last-step/expect.yaml:1:52
  |
1 | stages: [{commands: [{args: [version]}]}, {steps: [{remove: gone}]}]
  |                                                    ^^^^^^^^^^^^^^ a step failed: `gone` does not exist
   = rerun: gateproof run cases/last-step --keep

</error>
        </testcase>
        <testcase name="missing context" classname="cases" time="0">
            <error message="`gone.md` does not exist" type="error">error: missing, stage &quot;1&quot;, context gone.md
 --&gt; cases/missing/expect.yaml:1:44
  |
1 | stages: [{files: [{path: gone.md, context: {names: [R1]}}]}]
  |                                            ^^^^^^^^^^^^^ `gone.md` does not exist
   = rerun: gateproof run cases/missing --keep

</error>
        </testcase>
        <testcase name="second-run check" classname="cases" time="0"/>
        <testcase name="second-run fix" classname="cases" time="0">
            <error message="the command exited 5, where only `0` or `1` is a result" type="error">error: second-run, stage &quot;1&quot;, fix doc.md
 --&gt; cases/second-run/expect.yaml:2:60
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                                            ^^^^^^^^^^^^^^ the command exited 5, where only `0` or `1` is a result
   = command: gate fix doc.md  (exited 0)
   = command: gate fix doc.md  (exited 5 on the second run)
   = rerun: gateproof run cases/second-run --keep

</error>
        </testcase>
        <testcase name="signal check" classname="cases" time="0">
            <error message="the command was killed by signal 9 (SIGKILL)" type="error">error: signal, stage &quot;1&quot;, check doc.md
 --&gt; cases/signal/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command was killed by signal 9 (SIGKILL)
   = command: gate check doc.md  (was killed by signal 9 (SIGKILL))
   = rerun: gateproof run cases/signal --keep

</error>
        </testcase>
        <testcase name="signal fix" classname="cases" time="0">
            <error message="the command was killed by signal 9 (SIGKILL)" type="error">error: signal, stage &quot;1&quot;, fix doc.md
 --&gt; cases/signal/expect.yaml:2:41
  |
2 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command was killed by signal 9 (SIGKILL)
   = command: gate check doc.md  (was killed by signal 9 (SIGKILL))
   = rerun: gateproof run cases/signal --keep

</error>
        </testcase>
        <testcase name="timeout check" classname="cases" time="0">
            <error message="the command timed out after 1s" type="error">error: timeout, stage &quot;1&quot;, check doc.md
 --&gt; cases/timeout/expect.yaml:3:41
  |
3 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command timed out after 1s
   = command: gate check doc.md  (timed out after 1s)
   = rerun: gateproof run cases/timeout --keep

</error>
        </testcase>
        <testcase name="timeout fix" classname="cases" time="0">
            <error message="the command timed out after 1s" type="error">error: timeout, stage &quot;1&quot;, fix doc.md
 --&gt; cases/timeout/expect.yaml:3:41
  |
3 | stages: [{files: [{path: doc.md, check: {failing: 1}, fix: {names: [the]}}]}]
  |                                         ^^^^^^^^^^^^ the command timed out after 1s
   = command: gate check doc.md  (timed out after 1s)
   = rerun: gateproof run cases/timeout --keep

</error>
        </testcase>
    </testsuite>
</testsuites>
