# Each case holds a hook with a common bug, and an xfail that says what catches it.
# With no target and no plugin, the hooks are those of each case's .claude/settings.json.
version: 1
