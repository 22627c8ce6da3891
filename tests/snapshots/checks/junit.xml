<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="2" skipped="0" failures="2" errors="0" time="0">
    <testsuite name="cases" tests="2" skipped="0" errors="0" failures="2">
        <testcase name="wrong check" classname="cases" time="0">
            <failure message="expected exit 0, found exit 1" type="fail">fail: wrong, stage &quot;first&quot;, check doc.md
 --&gt; cases/wrong/expect.yaml:9:17
  |
9 |           exit: 0
  |                 ^ expected exit 0, found exit 1

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:10:20
   |
10 |           failing: 2
   |                    ^ expected 2 failing findings, found 1
   = found: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:11:22
   |
11 |           reporting: 1
   |                      ^ expected 1 reporting finding, found 0

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:12:18
   |
12 |           json: {$.score: 100, $.gone: 1}
   |                  ^^^^^^^ `$.score` is not 100
   = found: 90

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:12:32
   |
12 |           json: {$.score: 100, $.gone: 1}
   |                                ^^^^^^ expected 1, but `$.gone` selects nothing

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:14:15
   |
14 |             - {rule: R1, line: 1}
   |               ^^^^^^^^^^^^^^^^^^^ no finding matches
   = closest: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}  (line differs)

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:15:15
   |
15 |             - {rule: R1, count: 2}
   |               ^^^^^^^^^^^^^^^^^^^^ expected 2 such findings, found 1

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:16:15
   |
16 |             - {quote: teh}
   |               ^^^^^^^^^^^^ no finding is left for this entry
   = note: it matches 1 finding, but each entry needs one of its own

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:17:20
   |
17 |           absent: [{rule: R1}]
   |                    ^^^^^^^^^^ a finding that should be absent is reported
   = found: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}

fail: wrong, stage &quot;first&quot;, check doc.md
 --&gt; cases/wrong/expect.yaml:8:9
  |
8 |         check:
  |         ^^^^^^ `read_only`: `litter` was created
   │ --- /dev/null
   │ +++ litter
   │ @@ -0,0 +1,2 @@
   │ +mode 644
   │ +x
   = command: gate check doc.md  (exited 1)
     findings:
   │ {rule: R1, line: 2, quote: teh, message: a typo, fails: true}
     stdout:
   │ {&quot;score&quot;:90,&quot;findings&quot;:[{&quot;rule&quot;:&quot;R1&quot;,&quot;line&quot;:2,&quot;quote&quot;:&quot;teh&quot;,&quot;message&quot;:&quot;a typo&quot;,&quot;fails&quot;:true}]}
   = rerun: gateproof run cases/wrong --keep

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:19:24
   |
19 |         check: {exact: true, read_only: false}
   |                        ^^^^ 1 finding beyond those in `report`
   = extra: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}

fail: wrong, stage &quot;first&quot;, check doc.md
  --&gt; cases/wrong/expect.yaml:19:41
   |
19 |         check: {exact: true, read_only: false}
   |                                         ^^^^^ `read_only`: `read_only` is written as false, but the gate keeps this law
   = command: gate check doc.md  (exited 1)
     findings:
   │ {rule: R1, line: 2, quote: teh, message: a typo, fails: true}
     stdout:
   │ {&quot;score&quot;:90,&quot;findings&quot;:[{&quot;rule&quot;:&quot;R1&quot;,&quot;line&quot;:2,&quot;quote&quot;:&quot;teh&quot;,&quot;message&quot;:&quot;a typo&quot;,&quot;fails&quot;:true}]}
   = rerun: gateproof run cases/wrong --keep

</failure>
        </testcase>
        <testcase name="wrong context" classname="cases" time="0">
            <failure message="the context does not contain &quot;R2&quot;" type="fail">fail: wrong, stage &quot;first&quot;, context doc.md
  --&gt; cases/wrong/expect.yaml:20:27
   |
20 |         context: {names: [R2], omits: [R1]}
   |                           ^^ the context does not contain &quot;R2&quot;
   = found: R1: write &quot;the&quot;

fail: wrong, stage &quot;first&quot;, context doc.md
  --&gt; cases/wrong/expect.yaml:20:40
   |
20 |         context: {names: [R2], omits: [R1]}
   |                                        ^^ the context contains &quot;R1&quot;
   = found: R1: write &quot;the&quot;
   = command: gate context doc.md  (exited 0)
     stdout:
   │ R1: write &quot;the&quot;
   = rerun: gateproof run cases/wrong --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
