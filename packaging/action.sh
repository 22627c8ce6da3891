#!/bin/sh
# The GitHub Action's first step: it installs gateproof, and adds it to the job's PATH.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
home=$RUNNER_TEMP/gateproof
mkdir -p "$home/bin"

if [ -n "${ARCHIVE:-}" ]; then
  tar -xzf "$ARCHIVE" -C "$home/bin" gateproof
else
  version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../Cargo.toml")
  if [ "${ACTION_REF:-}" = "v$version" ]; then
    file=gateproof-$version-$("$here/platform.sh").tar.gz
    curl --fail --silent --show-error --location --retry 3 --output "$home/$file" \
      "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$file"
    tar -xzf "$home/$file" -C "$home/bin" gateproof
  else
    echo "This is no release of gateproof, so it is built from source."
    rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$here/../Cargo.toml")
    rustup toolchain install "$rust" --profile minimal --no-self-update
    cargo "+$rust" install --locked --path "$here/.." --root "$home"
  fi
fi
echo "$home/bin" >> "$GITHUB_PATH"
