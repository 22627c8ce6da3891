# A team's permission rules and its one hook, decided by the real Claude Code: pass `--agent claude`.
version: 1
