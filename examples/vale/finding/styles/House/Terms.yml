extends: substitution
message: "Use '%s' instead of '%s'."
level: error
swap:
  purchase: buy
