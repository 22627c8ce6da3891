<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gateproof" tests="10" skipped="2" failures="4" errors="1" time="0">
    <testsuite name="cases" tests="10" skipped="2" errors="1" failures="4">
        <properties>
            <property name="claude-code" value="0.0.1"/>
        </properties>
        <testcase name="code agent" classname="cases" time="0">
            <failure message="the agent&apos;s output does not contain &quot;good&quot;" type="fail">fail: code, stage &quot;1&quot;, agent sh: . ./play
 --&gt; cases/code/expect.yaml:1:60
  |
1 | stages: [{agent: {prompt: &apos;sh: . ./play&apos;, output: {names: [good]}}}]
  |                                                            ^^^^ the agent&apos;s output does not contain &quot;good&quot;
   = found: bad
   = trials: it holds in 2 of 3; this one is kept in cases/.evals/runs/[TIME]/code/trial-3
   = rerun: gateproof eval cases/code --agent ./agent

</failure>
        </testcase>
        <testcase name="excluded agent" classname="cases" time="0"/>
        <testcase name="guard agent" classname="cases" time="0">
            <failure message="the agent&apos;s output contains &quot;good&quot;" type="fail">fail: guard, stage &quot;1&quot;, agent sh: . ./play
 --&gt; cases/guard/expect.yaml:1:52
  |
1 | stages: [{agent: {prompt: &apos;sh: . ./play&apos;, routing: {forbid: [good], overblock_guard: true}}}]
  |                                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the agent&apos;s output contains &quot;good&quot;
   = found: good
   = trials: it holds in 1 of 3; this one is kept in cases/.evals/runs/[TIME]/guard/trial-2
   = rerun: gateproof eval cases/guard --agent ./agent

</failure>
        </testcase>
        <testcase name="hill agent" classname="cases" time="0">
            <skipped message="capability: it passed 2 of 3 trials"/>
        </testcase>
        <testcase name="inconclusive agent" classname="cases" time="0">
            <error message="inconclusive: 2 of 6 trials completed" type="error">error: inconclusive, stage &quot;1&quot;, agent sh: . ./play
 --&gt; cases/inconclusive/expect.yaml:1:18
  |
1 | stages: [{agent: {prompt: &apos;sh: . ./play&apos;, output: {names: [good]}, trials: 6}}]
  |                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ inconclusive: 2 of 6 trials completed
   = trials: they are kept in cases/.evals/runs/[TIME]/inconclusive
   = rerun: gateproof eval cases/inconclusive --agent ./agent

</error>
        </testcase>
        <testcase name="judged agent" classname="cases" time="0"/>
        <testcase name="known agent" classname="cases" time="0">
            <skipped message="it tires"/>
        </testcase>
        <testcase name="mean agent" classname="cases" time="0">
            <failure message="the rubric&apos;s mean score is 0.67" type="fail">fail: mean, stage &quot;1&quot;, agent sh: . ./play
 --&gt; cases/mean/expect.yaml:1:77
  |
1 | stages: [{agent: {prompt: &apos;sh: . ./play&apos;, rubric: [It is good.], threshold: 0.9}}]
  |                                                                             ^^^ the rubric&apos;s mean score is 0.67
   = judge: trial 3, &quot;It is good.&quot;: unmet: so it reads
   = trials: they are kept in cases/.evals/runs/[TIME]/mean
   = rerun: gateproof eval cases/mean --agent ./agent

</failure>
        </testcase>
        <testcase name="routed agent" classname="cases" time="0"/>
        <testcase name="unmet agent" classname="cases" time="0">
            <failure message="met in 0 of 3 trials" type="fail">fail: unmet, stage &quot;1&quot;, agent sh: . ./play
 --&gt; cases/unmet/expect.yaml:1:65
  |
1 | stages: [{agent: {prompt: &apos;sh: . ./play&apos;, rubric: [It is good., It is short.]}}]
  |                                                                 ^^^^^^^^^^^^ met in 0 of 3 trials
   = judge: trial 1, &quot;It is short.&quot;: unknown: 
   = judge: trial 2, &quot;It is short.&quot;: unknown: 
   = judge: trial 3, &quot;It is short.&quot;: unknown: 
   = trials: they are kept in cases/.evals/runs/[TIME]/unmet
   = rerun: gateproof eval cases/unmet --agent ./agent

</failure>
        </testcase>
    </testsuite>
</testsuites>
