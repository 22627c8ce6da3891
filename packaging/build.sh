#!/bin/sh
# Builds this machine's packages into dist/: a wheel, an archive, and npm's two packages.
#
#   packaging/build.sh [CARGO_PROFILE [FOLDER]]
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
profile=${1:-release}
mkdir -p "${2:-$root/dist}"
dist=$(cd "${2:-$root/dist}" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -f "$dist"/gateproof-*

maturin=$("$root/examples/install.sh" maturin)/maturin
(cd "$root/packaging" && "$maturin" build --profile "$profile" --out "$dist")

# All packages hold the one binary that is in the wheel.
python3 -m zipfile --extract "$dist"/gateproof-*.whl "$stage/wheel"
install -m 755 "$stage"/wheel/*/scripts/gateproof "$stage/gateproof"
version=$("$stage/gateproof" --version | cut -d ' ' -f 2)
platform=$("$root/packaging/platform.sh")
cp "$root/LICENSE" "$root/README.md" "$stage"
tar -czf "$dist/gateproof-$version-$platform.tar.gz" -C "$stage" gateproof LICENSE README.md

mkdir "$stage/native"
cp "$stage/gateproof" "$root/LICENSE" "$stage/native"
cd "$stage/native"
echo '{"description": "The gateproof program for one platform", "license": "MIT"}' > package.json
npm pkg set name="gateproof-$platform" version="$version" "os[]=${platform%-*}" "cpu[]=${platform#*-}"
[ "${platform%-*}" != linux ] || npm pkg set "libc[]=glibc"
npm pack --silent --pack-destination "$dist"

cp -R "$root/packaging/npm" "$stage/launcher"
cp "$root/LICENSE" "$root/README.md" "$stage/launcher"
cd "$stage/launcher"
npm pkg set version="$version"
# npm asks a registry for each package that is named here and not installed from a file.
for each in ${NPM_PLATFORMS-$platform}; do
  npm pkg set "optionalDependencies.gateproof-$each=$version"
done
npm pack --silent --pack-destination "$dist"
