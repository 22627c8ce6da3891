test -e "$CLAUDE_PROJECT_DIR/hook.sh" || exit 0
echo 'Not here.' >&2
exit 2
