name: trial
terms:
  - {term: whitelist, replacement: allowlist}
  - {term: abort, replacement: stop, scope: prose}
