description: The Bash guard denies, asks, or keeps quiet, in each agent. No command is really run.
defaults:
  agents: [claude-code, codex, gemini-cli, copilot-cli]
  vary: [spellings, installed, missing-tools, large-input, mentions]
guard:
  deny:
    - {command: git push origin main --force, names: [use --force-with-lease]}
    - {command: rm -rf build, agents: [codex, gemini-cli], names: [removes a whole folder]}
  ask:
    - command: rm -rf build
      agents: [claude-code, copilot-cli]
      user: {names: [removes a whole folder]}
  none:
    - git push --force-with-lease
