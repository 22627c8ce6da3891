grep -q '"file_path":"[^"]*\.env"' || exit 0
echo 'Not here.' >&2
exit 2
