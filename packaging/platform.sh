#!/bin/sh
# Prints this machine's platform as Node.js spells it, which is how the packages are named.
set -eu

case $(uname -sm) in
  "Linux x86_64") echo linux-x64 ;;
  "Linux aarch64") echo linux-arm64 ;;
  "Darwin x86_64") echo darwin-x64 ;;
  "Darwin arm64") echo darwin-arm64 ;;
  *) echo "gateproof has no package for $(uname -sm); it runs on Linux and macOS" >&2; exit 1 ;;
esac
