<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="2" skipped="0" failures="2" errors="0" time="0">
    <testsuite name="cases" tests="2" skipped="0" errors="0" failures="2">
        <testcase name="lost hook" classname="cases" time="0">
            <failure message="the hook does not block" type="fail">fail: lost, stage &quot;1&quot;, hook Stop
 --&gt; cases/lost/expect.yaml:2:26
  |
2 | stages: [{hook: {blocks: true, names: [typo]}}]
  |                          ^^^^ the hook does not block

fail: lost, stage &quot;1&quot;, hook Stop
 --&gt; cases/lost/expect.yaml:2:40
  |
2 | stages: [{hook: {blocks: true, names: [typo]}}]
  |                                        ^^^^ the reason that reaches the model does not contain &quot;typo&quot;
   = found: nothing

fail: lost, stage &quot;1&quot;, hook Stop
 --&gt; cases/lost/expect.yaml:2:17
  |
2 | stages: [{hook: {blocks: true, names: [typo]}}]
  |                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `valid`: a hook&apos;s answer is not valid
   = because: gate.yaml:20: exit 1 does not block: exit 2 does. If no block was meant, it crashed
   = command: /bin/sh -c &apos;gate hook&apos;  (exited 1)
   = rerun: gateproof run cases/lost --keep

</failure>
        </testcase>
        <testcase name="wrong hook" classname="cases" time="0">
            <failure message="the hook blocks" type="fail">fail: wrong, stage &quot;1&quot;, hook Stop
 --&gt; cases/wrong/expect.yaml:2:20
  |
2 |   - hook: {blocks: false, halts: true, context: {names: [hint]}, log: {failing: 0}}
  |                    ^^^^^ the hook blocks
   = reason: doc.md has a typo

fail: wrong, stage &quot;1&quot;, hook Stop
 --&gt; cases/wrong/expect.yaml:2:34
  |
2 |   - hook: {blocks: false, halts: true, context: {names: [hint]}, log: {failing: 0}}
  |                                  ^^^^ the hook does not halt the agent

fail: wrong, stage &quot;1&quot;, hook Stop
 --&gt; cases/wrong/expect.yaml:2:58
  |
2 |   - hook: {blocks: false, halts: true, context: {names: [hint]}, log: {failing: 0}}
  |                                                          ^^^^ the context that reaches the model does not contain &quot;hint&quot;
   = found: nothing
   = command: /bin/sh -c &apos;gate hook&apos;  (exited 0)
     stdout:
   │ {&quot;decision&quot;:&quot;block&quot;,&quot;reason&quot;:&quot;doc.md has a typo&quot;}
   = rerun: gateproof run cases/wrong --keep

fail: wrong, stage &quot;1&quot;, hook Stop
 --&gt; cases/wrong/expect.yaml:2:72
  |
2 |   - hook: {blocks: false, halts: true, context: {names: [hint]}, log: {failing: 0}}
  |                                                                        ^^^^^^^ expected the log&apos;s `failing` to be 0, found 1
   = command: /bin/sh -c &apos;gate hook&apos;  (exited 0)
     stdout:
   │ {&quot;decision&quot;:&quot;block&quot;,&quot;reason&quot;:&quot;doc.md has a typo&quot;}
   = command: gate log  (exited 0)
     stdout:
   │ [{&quot;failing&quot;:1}]
   = rerun: gateproof run cases/wrong --keep

fail: wrong, stage &quot;2&quot;, hook PreToolUse Bash
 --&gt; cases/wrong/expect.yaml:3:66
  |
3 |   - hook: {event: PreToolUse, tool: Bash, input: {}, permission: deny, updated_input: {a: 1}}
  |                                                                  ^^^^ expected permission deny, found none

fail: wrong, stage &quot;2&quot;, hook PreToolUse Bash
 --&gt; cases/wrong/expect.yaml:3:87
  |
3 |   - hook: {event: PreToolUse, tool: Bash, input: {}, permission: deny, updated_input: {a: 1}}
  |                                                                                       ^^^^^^ no hook updated the tool&apos;s input

fail: wrong, stage &quot;2&quot;, hook PreToolUse Bash
 --&gt; cases/wrong/expect.yaml:3:11
  |
3 |   - hook: {event: PreToolUse, tool: Bash, input: {}, permission: deny, updated_input: {a: 1}}
  |           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `fires`: no hook fired
   = because: no hook is registered for PreToolUse

fail: wrong, stage &quot;2&quot;, hook PreToolUse Bash
 --&gt; cases/wrong/expect.yaml:3:11
  |
3 |   - hook: {event: PreToolUse, tool: Bash, input: {}, permission: deny, updated_input: {a: 1}}
  |           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ doubt `partial-call`: the Bash call lacks `command`, which Claude Code always sends
   = help: add the keys to `input`; if it is meant, write `doubts: [partial-call]` in the block
   = rerun: gateproof run cases/wrong --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
