<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="3" skipped="1" failures="1" errors="0" time="0">
    <testsuite name="cases" tests="3" skipped="1" errors="0" failures="1">
        <testcase name="known check" classname="cases" time="0">
            <skipped message="too keen"/>
        </testcase>
        <testcase name="other-version check" classname="cases" time="0"/>
        <testcase name="stale check" classname="cases" time="0">
            <failure message="`failing` on line 1 passes, though this xfail expects it to fail" type="unexpected-pass">unexpected-pass: stale, stage &quot;1&quot;, check doc.md
 --&gt; cases/stale/expect.yaml:1:61
  |
1 | stages: [{files: [{path: doc.md, check: {failing: 1, xfail: blind}}]}]
  |                                                             ^^^^^ `failing` on line 1 passes, though this xfail expects it to fail
   = help: remove the xfail at cases/stale/expect.yaml:1, or list what still fails under its `only`
   = command: gate check doc.md  (exited 1)
     findings:
   │ {rule: R1, line: 2, quote: teh, message: a typo, fails: true}
     stdout:
   │ {&quot;score&quot;:90,&quot;findings&quot;:[{&quot;rule&quot;:&quot;R1&quot;,&quot;line&quot;:2,&quot;quote&quot;:&quot;teh&quot;,&quot;message&quot;:&quot;a typo&quot;,&quot;fails&quot;:true}]}
   = rerun: gateproof run cases/stale --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
