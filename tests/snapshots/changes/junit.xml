<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="3" skipped="0" failures="3" errors="0" time="0">
    <testsuite name="cases" tests="3" skipped="0" errors="0" failures="3">
        <testcase name="command command" classname="cases" time="0">
            <failure message="expected exit 3, found exit 0" type="fail">fail: command, stage &quot;1&quot;, command setup
 --&gt; cases/command/expect.yaml:7:15
  |
7 |         exit: 3
  |               ^ expected exit 3, found exit 0

fail: command, stage &quot;1&quot;, command setup
 --&gt; cases/command/expect.yaml:8:26
  |
8 |         stdout: {equals: &quot;done\n&quot;, matches: ^done}
  |                          ^^^^^^^^ stdout is not the expected text
   │ --- expected
   │ +++ found
   │ @@ -1 +1 @@
   │ -done
   │ +ready

fail: command, stage &quot;1&quot;, command setup
 --&gt; cases/command/expect.yaml:8:45
  |
8 |         stdout: {equals: &quot;done\n&quot;, matches: ^done}
  |                                             ^^^^^ stdout does not match `^done`
   = found: ready

fail: command, stage &quot;1&quot;, command setup
 --&gt; cases/command/expect.yaml:9:26
  |
9 |         stderr: {names: [warning]}
  |                          ^^^^^^^ stderr does not contain &quot;warning&quot;
   = found: nothing

fail: command, stage &quot;1&quot;, command setup
  --&gt; cases/command/expect.yaml:10:18
   |
10 |         changes: {doc.md: modified, ~/log: {mode: 755}}
   |                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the changes are not the expected ones
   = because: `doc.md` was removed, not modified
   = because: expected `~/log` to have mode 755, found 600
   = command: gate setup  (exited 0)
     stdout:
   │ ready
   = rerun: gateproof run cases/command --keep

fail: command, stage &quot;1&quot;, command setup
  --&gt; cases/command/expect.yaml:11:20
   |
11 |         converges: true
   |                    ^^^^ `converges`: it does not converge: on a second run `~/log` was modified
   │ --- ~/log
   │ +++ ~/log
   │ @@ -1 +1,2 @@
   │  x
   │ +x
   = command: gate setup  (exited 0)
     stdout:
   │ ready
   = command: gate setup  (exited 0 on the second run)
     stdout:
   │ ready
   = rerun: gateproof run cases/command --keep

fail: command, stage &quot;1&quot;, command setup
  --&gt; cases/command/expect.yaml:12:17
   |
12 |         calls: {vcs: [[commit]]}
   |                 ^^^ `vcs` did not get the expected calls
   = called: vcs add
   = command: gate setup  (exited 0)
     stdout:
   │ ready
   = rerun: gateproof run cases/command --keep

fail: command, stage &quot;1&quot;, command version
  --&gt; cases/command/expect.yaml:14:20
   |
14 |         converges: {stdout: {names: [nothing]}}
   |                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `converges`: on the second run, stdout does not contain &quot;nothing&quot;
   = found: gate 1.4.2
   = command: gate version  (exited 0)
     stdout:
   │ gate 1.4.2
   = command: gate version  (exited 0 on the second run)
     stdout:
   │ gate 1.4.2
   = rerun: gateproof run cases/command --keep

</failure>
        </testcase>
        <testcase name="fix fix" classname="cases" time="0">
            <failure message="`doc.md` does not have the expected bytes" type="fail">fail: fix, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fix/expect.yaml:7:18
  |
7 |           after: &quot;one\nthe end\n&quot;
  |                  ^^^^^^^^^^^^^^^^ `doc.md` does not have the expected bytes
   │ --- expected
   │ +++ found
   │ @@ -1,2 +1,3 @@
   │  one
   │ -the end
   │ +teh end
   │ +more

fail: fix, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fix/expect.yaml:8:19
  |
8 |           names: [the]
  |                   ^^^ `doc.md` does not contain &quot;the&quot;
   = found:
   │ one
   │ teh end
   │ more

fail: fix, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fix/expect.yaml:9:19
  |
9 |           omits: [teh]
  |                   ^^^ `doc.md` contains &quot;teh&quot;
   = found:
   │ one
   │ teh end
   │ more
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/fix --keep

fail: fix, stage &quot;1&quot;, fix doc.md
  --&gt; cases/fix/expect.yaml:10:20
   |
10 |           failing: 0
   |                    ^ expected 0 failing findings, found 1
   = found: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}
   = command: gate fix doc.md  (exited 0)
   = command: gate check doc.md  (exited 1)
     stdout:
   │ {&quot;score&quot;:90,&quot;findings&quot;:[{&quot;rule&quot;:&quot;R1&quot;,&quot;line&quot;:2,&quot;quote&quot;:&quot;teh&quot;,&quot;message&quot;:&quot;a typo&quot;,&quot;fails&quot;:true}]}
   = rerun: gateproof run cases/fix --keep

fail: fix, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fix/expect.yaml:6:9
  |
6 |         fix:
  |         ^^^^ `confined`: `litter` was created
   │ --- /dev/null
   │ +++ litter
   │ @@ -0,0 +1,2 @@
   │ +mode 600
   │ +x
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/fix --keep

fail: fix, stage &quot;1&quot;, fix doc.md
 --&gt; cases/fix/expect.yaml:6:9
  |
6 |         fix:
  |         ^^^^ `converges`: it does not converge: on a second run `doc.md` was modified
   │ --- doc.md
   │ +++ doc.md
   │ @@ -1,3 +1,4 @@
   │  one
   │  teh end
   │  more
   │ +more
   = command: gate fix doc.md  (exited 0)
   = command: gate fix doc.md  (exited 0 on the second run)
   = rerun: gateproof run cases/fix --keep

fail: fix, stage &quot;1&quot;, fix doc.md
  --&gt; cases/fix/expect.yaml:12:9
   |
12 |         fix:
   |         ^^^^ `doc.md` was modified
   │ --- doc.md
   │ +++ doc.md
   │ @@ -1,3 +1,4 @@
   │  one
   │  teh end
   │  more
   │ +more

fail: fix, stage &quot;1&quot;, fix doc.md
  --&gt; cases/fix/expect.yaml:13:20
   |
13 |           changes: {gone.md: removed}
   |                    ^^^^^^^^^^^^^^^^^^ the changes are not the expected ones
   = because: `gone.md` did not change
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/fix --keep

</failure>
        </testcase>
        <testcase name="removes fix" classname="cases" time="0">
            <failure message="`doc.md` does not exist" type="fail">fail: removes, stage &quot;1&quot;, fix doc.md
 --&gt; cases/removes/expect.yaml:2:48
  |
2 | stages: [{files: [{path: doc.md, fix: {names: [the]}}]}]
  |                                                ^^^ `doc.md` does not exist
   = command: gate fix doc.md  (exited 0)
   = rerun: gateproof run cases/removes --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
