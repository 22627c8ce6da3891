version: 1
target: shellcheck
