# Both hooks run the gateproof on your PATH, so that a commit needs no Rust.
- id: gateproof-validate
  name: gateproof validate
  description: Compiles the cases without running them
  language: system
  entry: gateproof validate
  files: (^|/)(expect|gateproof)\.yaml$
  pass_filenames: false
- id: gateproof-lint
  name: gateproof lint
  description: Checks a coding agent's plugin and hook files
  language: system
  entry: gateproof lint --if-present
  always_run: true
  pass_filenames: false
