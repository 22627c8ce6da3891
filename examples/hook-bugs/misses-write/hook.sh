if grep -q '"new_string":"[^"]*PASSWORD'; then
  exit 2
fi
