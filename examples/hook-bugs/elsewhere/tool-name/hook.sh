echo 'Not here.' >&2
exit 2
