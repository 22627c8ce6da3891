if grep -qsFf rules.txt; then
  exit 2
fi
