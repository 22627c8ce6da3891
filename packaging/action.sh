#!/bin/sh
# The GitHub Action's first step: it installs gateproof, and adds it to the job's PATH.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
home=$RUNNER_TEMP/gateproof
mkdir -p "$home/bin"

# The files of a private release are not at their public address.
download() {
  if [ -n "${GH_TOKEN:-}" ]; then
    gh release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --pattern "$1" --dir "$home" --clobber
  else
    curl --fail --silent --show-error --location --retry 3 --output "$home/$1" \
      "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$1"
  fi
}

if [ -n "${ARCHIVE:-}" ]; then
  tar -xzf "$ARCHIVE" -C "$home/bin" gateproof
else
  version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../Cargo.toml")
  if [ "${ACTION_REF:-}" = "v$version" ]; then
    file=gateproof-$version-$("$here/platform.sh").tar.gz
    download "$file"
    download SHA256SUMS
    # Linux has the first of these programs, and macOS the second.
    sum=$(cd "$home" && { sha256sum "$file" 2>/dev/null || shasum -a 256 "$file"; })
    if ! grep -qxF "$sum" "$home/SHA256SUMS"; then
      echo "::error::$file does not have the checksum that its release lists."
      exit 1
    fi
    tar -xzf "$home/$file" -C "$home/bin" gateproof
  else
    echo "This is no release of gateproof, so it is built from source."
    rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$here/../Cargo.toml")
    rustup toolchain install "$rust" --profile minimal --no-self-update
    cargo "+$rust" install --locked --path "$here/.." --root "$home"
  fi
fi
echo "$home/bin" >> "$GITHUB_PATH"
