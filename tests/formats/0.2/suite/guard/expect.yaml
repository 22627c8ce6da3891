agents: [claude-code, codex]
project:
  .claude/settings.json: &hooks '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "! grep -q push || { echo no >&2; exit 2; }"}]}]}}'
  .codex/hooks.json: *hooks
guard:
  deny: [{command: git push, names: ["no"]}]
  none: [ls]
