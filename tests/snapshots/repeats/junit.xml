<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="3" skipped="0" failures="2" errors="0" time="0">
    <testsuite name="cases" tests="3" skipped="0" errors="0" failures="2">
        <testcase name="breaks-later fix" classname="cases" time="0">
            <failure message="the command exited 7, where only `0` or `1` is a result" type="fail">fail: breaks-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/breaks-later/expect.yaml:3:39
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  |                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^ the command exited 7, where only `0` or `1` is a result
   = flaky: it was `error` in 2 of 3 runs
   = command: gate fix doc.md  (exited 7)
   = rerun: gateproof run cases/breaks-later --repeat 3 --keep

fail: breaks-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/breaks-later/expect.yaml:3:1
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `confined`: its result varies
   = flaky: it was `error` in 2 of 3 runs

fail: breaks-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/breaks-later/expect.yaml:3:1
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `converges`: its result varies
   = flaky: it was `error` in 2 of 3 runs

fail: breaks-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/breaks-later/expect.yaml:3:1
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `keeps_line_endings`: its result varies
   = flaky: it was `error` in 2 of 3 runs

fail: breaks-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/breaks-later/expect.yaml:3:1
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `contained`: its result varies
   = flaky: it was `error` in 2 of 3 runs
   = rerun: gateproof run cases/breaks-later --repeat 3 --keep

</failure>
        </testcase>
        <testcase name="fails-later fix" classname="cases" time="0">
            <failure message="`doc.md` does not have the expected bytes" type="fail">fail: fails-later, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fails-later/expect.yaml:3:47
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  |                                               ^^^^^^^^^^^^^^^^ `doc.md` does not have the expected bytes
   = flaky: it was `fail` in 2 of 3 runs
   │ --- expected
   │ +++ found
   │ @@ -1,2 +1,2 @@
   │  one
   │ -the end
   │ +teh end
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/fails-later --repeat 3 --keep

</failure>
            <system-err>warning: cases/fails-later/expect.yaml:3: doubt `unread`: the gate never read `doc.md` (help: if that is meant, write `reads: false`)
</system-err>
        </testcase>
        <testcase name="steady fix" classname="cases" time="0"/>
    </testsuite>
</testsuites>
