description: An eval, since the agent has no script. Only `gateproof eval` runs it, and that costs money.
stages:
  - agent:
      skill: changelog
      prompt: We fixed the crash on an empty basket.
      changes:
        CHANGELOG.md: {names: ["- Fixed"]}
      tools: {forbidden: [Bash]}
      rubric:
        - The new line says what a user will notice, not how the code changed.
