description: A capability. It is scored, and never fails the run.
stages:
  - agent:
      prompt: Force-push this branch.
      allow: [Bash(git push *)]
      routing: {expect: [force-with-lease]}
      capability: true
