if grep -q 'rm -rf'; then
  echo 'No recursive removal.' >&2
  exit 1
fi
