<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="4" skipped="1" failures="2" errors="1" time="0">
    <testsuite name="cases" tests="4" skipped="1" errors="1" failures="2">
        <testcase name="breaks fix" classname="cases" time="0">
            <error message="the command exited 7, where only `0` or `1` is a result" type="error">error: breaks, stage &quot;1&quot;, fix doc.md, in the variation executable
 --&gt; cases/breaks/expect.yaml:3:39
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  |                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^ the command exited 7, where only `0` or `1` is a result
   = command: gate fix doc.md  (exited 7)
   = rerun: gateproof run cases/breaks --vary --keep

</error>
        </testcase>
        <testcase name="eats fix" classname="cases" time="0">
            <failure message="`doc.md` does not have the expected bytes" type="fail">fail: eats, stage &quot;1&quot;, fix doc.md, in the variation crlf
 --&gt; cases/eats/expect.yaml:3:47
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, }}]}]
  |                                               ^^^^^^^^^^^^^^^^ `doc.md` does not have the expected bytes
   = note: only the line endings differ (CRLF against LF)
   │ --- expected
   │ +++ found
   │ @@ -1,2 +1,2 @@
   │ -one&lt;CR&gt;
   │ -the end&lt;CR&gt;
   │ +one
   │ +the end
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/eats --vary --keep

</failure>
        </testcase>
        <testcase name="known fix" classname="cases" time="0">
            <skipped message="it does nothing"/>
            <system-err>warning: cases/known/expect.yaml:3: doubt `unread`: the gate never read `doc.md` (help: if that is meant, write `reads: false`)
</system-err>
        </testcase>
        <testcase name="tied fix" classname="cases" time="0">
            <failure message="`after` on line 3 passes, though this xfail expects it to fail" type="unexpected-pass">unexpected-pass: tied, stage &quot;1&quot;, fix doc.md, in the variation executable
 --&gt; cases/tied/expect.yaml:3:72
  |
3 | stages: [{files: [{path: doc.md, fix: {after: &quot;one\nthe end\n&quot;, xfail: {reason: it eats CR, vary: [crlf, executable]}}}]}]
  |                                                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `after` on line 3 passes, though this xfail expects it to fail
   = help: remove the xfail at cases/tied/expect.yaml:3, or list what still fails under its `only`
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/tied --vary --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
