if grep -q 'rm -rf' /dev/stdin; then
  exit 2
fi
