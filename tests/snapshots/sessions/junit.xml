<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="5" skipped="0" failures="3" errors="1" time="0">
    <testsuite name="cases" tests="5" skipped="0" errors="1" failures="3">
        <properties>
            <property name="claude-code" value="0.0.1"/>
        </properties>
        <testcase name="agrees hook" classname="cases" time="0"/>
        <testcase name="breaks hook" classname="cases" time="0">
            <error message="in Claude Code, the agent&apos;s run broke down: it exited 3 with no result: " type="error">error: breaks, stage &quot;1&quot;, hook UserPromptSubmit
 --&gt; cases/breaks/expect.yaml:1:17
  |
1 | stages: [{hook: {event: UserPromptSubmit, prompt: &apos;sh: exit 3&apos;, fires: false}}]
  |                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ in Claude Code, the agent&apos;s run broke down: it exited 3 with no result: 
   = rerun: gateproof run cases/breaks --agent ./agent --keep

</error>
        </testcase>
        <testcase name="disagrees hook" classname="cases" time="0">
            <failure message="in Claude Code, no hook fired" type="fail">fail: disagrees, stage &quot;1&quot;, hook SessionStart
 --&gt; cases/disagrees/expect.yaml:1:17
  |
1 | stages: [{hook: {event: SessionStart}}]
  |                 ^^^^^^^^^^^^^^^^^^^^^ in Claude Code, no hook fired
   = because: Claude Code ran none
   = rerun: gateproof run cases/disagrees --agent ./agent --keep

</failure>
        </testcase>
        <testcase name="not-replayed hook" classname="cases" time="0">
            <failure message="doubt `not-replayed`: the block was not replayed: the CLI never got to Stop: the session ended first" type="fail">fail: not-replayed, stage &quot;1&quot;, hook Stop
 --&gt; cases/not-replayed/expect.yaml:1:17
  |
1 | stages: [{hook: {blocks: true, payload: {stop_hook_active: true}}}]
  |                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ doubt `not-replayed`: the block was not replayed: the CLI never got to Stop: the session ended first
   = help: write a block that can be replayed; if it is meant, write `doubts: [not-replayed]` at the top of the case
   = rerun: gateproof run cases/not-replayed --agent ./agent --keep

</failure>
        </testcase>
        <testcase name="session agent" classname="cases" time="0">
            <failure message="`doc.md` exists" type="fail">fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:5:15
  |
5 |       files: {doc.md: absent, new.md: exists}
  |               ^^^^^^ `doc.md` exists

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:5:31
  |
5 |       files: {doc.md: absent, new.md: exists}
  |                               ^^^^^^ `new.md` does not exist

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:6:26
  |
6 |       tools: {required: [Write], forbidden: [Read], ordered: [Read, Edit]}
  |                          ^^^^^ no `Write` call went ahead
   = called: Read(doc.md)

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:6:46
  |
6 |       tools: {required: [Write], forbidden: [Read], ordered: [Read, Edit]}
  |                                              ^^^^ the agent called `Read`
   = called: Read(doc.md)

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:6:62
  |
6 |       tools: {required: [Write], forbidden: [Read], ordered: [Read, Edit]}
  |                                                              ^^^^^^^^^^^^ no `Edit` call comes at its place in the order
   = called: Read(doc.md)

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:7:15
  |
7 |       denied: [Bash]
  |               ^^^^^^ the denied calls are not the expected ones
   = called: Read(doc.md)

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:8:24
  |
8 |       output: {names: [good]}
  |                        ^^^^ the agent&apos;s output does not contain &quot;good&quot;
   = found: bad
   = command: [SCRATCH]/agent -p --output-format stream-json --verbose --include-hook-events --settings &apos;{&quot;hooks&quot;:{&quot;Stop&quot;:[{&quot;hooks&quot;:[{&quot;type&quot;:&quot;command&quot;,&quot;command&quot;:&quot;gate hook&quot;}]}]},&quot;allowedHttpHookUrls&quot;:[&quot;http://127.0.0.1:*&quot;,&quot;http://localhost:*&quot;,&quot;http://[::1]:*&quot;]}&apos; --permission-mode acceptEdits --max-turns 11  (exited 0)
     stdout:
   │ {&quot;type&quot;: &quot;system&quot;, &quot;subtype&quot;: &quot;init&quot;, &quot;model&quot;: &quot;stand-in&quot;}
   │ {&quot;type&quot;: &quot;assistant&quot;, &quot;message&quot;: {&quot;content&quot;: [{&quot;type&quot;: &quot;tool_use&quot;, &quot;id&quot;: &quot;1&quot;, &quot;name&quot;: &quot;Read&quot;, &quot;input&quot;: {&quot;file_path&quot;: &quot;doc.md&quot;}}]}}
   │ {&quot;type&quot;: &quot;assistant&quot;, &quot;message&quot;: {&quot;content&quot;: [{&quot;type&quot;: &quot;text&quot;, &quot;text&quot;: &quot;bad&quot;}]}}
   │ {&quot;type&quot;: &quot;result&quot;, &quot;subtype&quot;: &quot;success&quot;, &quot;result&quot;: &quot;bad&quot;, &quot;num_turns&quot;: 1, &quot;total_cost_usd&quot;: 0.01}
   = rerun: gateproof run cases/session --agent ./agent --keep

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:9:14
  |
9 |       then: [{sh: exit 3}]
  |              ^^^^^^^^^^^^ expected exit 0, found exit 3
   = command: /bin/sh -ec &apos;exit 3&apos;  (exited 3)
   = rerun: gateproof run cases/session --agent ./agent --keep

fail: session, stage &quot;1&quot;, agent sh: echo bad
 --&gt; cases/session/expect.yaml:2:5
  |
2 |   - agent:
  |     ^^^^^^ `finishes`: the run ended with 1 turn of the script left
   = command: [SCRATCH]/agent -p --output-format stream-json --verbose --include-hook-events --settings &apos;{&quot;hooks&quot;:{&quot;Stop&quot;:[{&quot;hooks&quot;:[{&quot;type&quot;:&quot;command&quot;,&quot;command&quot;:&quot;gate hook&quot;}]}]},&quot;allowedHttpHookUrls&quot;:[&quot;http://127.0.0.1:*&quot;,&quot;http://localhost:*&quot;,&quot;http://[::1]:*&quot;]}&apos; --permission-mode acceptEdits --max-turns 11  (exited 0)
     stdout:
   │ {&quot;type&quot;: &quot;system&quot;, &quot;subtype&quot;: &quot;init&quot;, &quot;model&quot;: &quot;stand-in&quot;}
   │ {&quot;type&quot;: &quot;assistant&quot;, &quot;message&quot;: {&quot;content&quot;: [{&quot;type&quot;: &quot;tool_use&quot;, &quot;id&quot;: &quot;1&quot;, &quot;name&quot;: &quot;Read&quot;, &quot;input&quot;: {&quot;file_path&quot;: &quot;doc.md&quot;}}]}}
   │ {&quot;type&quot;: &quot;assistant&quot;, &quot;message&quot;: {&quot;content&quot;: [{&quot;type&quot;: &quot;text&quot;, &quot;text&quot;: &quot;bad&quot;}]}}
   │ {&quot;type&quot;: &quot;result&quot;, &quot;subtype&quot;: &quot;success&quot;, &quot;result&quot;: &quot;bad&quot;, &quot;num_turns&quot;: 1, &quot;total_cost_usd&quot;: 0.01}
   = rerun: gateproof run cases/session --agent ./agent --keep

</failure>
        </testcase>
    </testsuite>
</testsuites>
