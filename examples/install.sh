#!/bin/sh
# Installs one pinned tool under target/tools, and prints the folder that holds its program.
#
#   examples/install.sh ruff
#   examples/install.sh ruff 0.12.0
set -eu

tool=${1:?usage: install.sh TOOL [VERSION]}
beside='' with=''
case $tool in
  ruff)              from=pypi  package=ruff                      pinned=0.17.8 ;;
  typos)             from=pypi  package=typos                     pinned=1.53.0 ;;
  codespell)         from=pypi  package=codespell                 pinned=2.4.3 ;;
  sqlfluff)          from=pypi  package="sqlfluff[testutils]"     pinned=4.3.0 ;;
  black)             from=pypi  package=black                     pinned=26.12.0 ;;
  mypy)              from=pypi  package=mypy                      pinned=2.5.0 ;;
  pylint)            from=pypi  package=pylint                    pinned=4.2.1 ;;
  semgrep)           from=pypi  package=semgrep                   pinned=1.190.0 ;;
  prettier)          from=npm   package=prettier                  pinned=3.10.3 ;;
  oxlint)            from=npm   package=oxlint                    pinned=1.99.0 ;;
  lit)               from=pypi  package=lit                       pinned=23.1.8 ;;
  shellcheck)        from=conda package=shellcheck                pinned=0.11.0 ;;
  vale)              from=conda package=vale                      pinned=3.13.1 ;;
  bandit)            from=pypi  package="bandit[sarif]"           pinned=1.8.6 ;;
  actionlint)        from=conda package=actionlint                pinned=1.7.12 ;;
  eslint)            from=npm   package=eslint                    pinned=10.17.0 ;;
  typescript-eslint) from=npm   package=@typescript-eslint/rule-tester pinned=8.74.0 with="eslint@10.17.0 @eslint/js@10.0.1 typescript@5.9.3" ;;
  biome)             from=npm   package=@biomejs/biome            pinned=2.6.11 ;;
  ast-grep)          from=pypi  package=ast-grep-cli              pinned=0.51.3 ;;
  stylelint)         from=npm   package=stylelint                 pinned=17.16.0 ;;
  markdownlint-cli2) from=npm   package=markdownlint-cli2         pinned=0.24.2 ;;
  typescript)        from=npm   package=typescript                pinned=7.1.2 ;;
  node-types)        from=npm   package=@types/node               pinned=20.19.0 ;;
  claude)            from=npm   package=@anthropic-ai/claude-code pinned=2.1.358 ;;
  codex)             from=npm   package=@openai/codex             pinned=0.177.3 ;;
  gemini)            from=npm   package=@google/gemini-cli        pinned=0.72.0 ;;
  copilot)           from=npm   package=@github/copilot           pinned=1.0.102 ;;
  maturin)           from=pypi  package=maturin                   pinned=1.17.1 ;;
  pre-commit)        from=pypi  package=pre-commit                pinned=4.7.0 ;;
  rust-for-macos)    from=conda package=rust-std-aarch64-apple-darwin pinned=1.96.0 beside=rust ;;
  uv)                from=pypi  package=uv                        pinned=0.14.0 with=pipx==1.21.8 ;;
  pnpm)              from=npm   package=pnpm                      pinned=10.34.10 ;;
  mise)              from=conda package=mise                      pinned=2026.4.3 ;;
  clippy)            from=rustup ;;
  *) echo "install.sh: unknown tool '$tool'" >&2; exit 2 ;;
esac

need() {
  command -v "$1" >/dev/null || { echo "install.sh: $tool needs $1, which is not installed: $2" >&2; exit 1; }
}

# Clippy comes with the toolchain, and is pinned by it.
if [ $from = rustup ]; then
  cargo clippy --version >/dev/null 2>&1 || { need rustup "see https://rustup.rs"; rustup component add clippy >&2; }
  dirname "$(command -v cargo)"
  exit
fi

version=${2:-$pinned}
home=$(cd "$(dirname "$0")/.." && pwd)/target/tools/$tool-$version
if [ ! -e "$home/.installed" ]; then
  echo "installing $package $version" >&2
  rm -rf "$home"
  case $from in
    pypi)
      need python3 "install Python 3 with its venv module"
      python3 -m venv "$home"
      "$home/bin/python" -m pip install --quiet --disable-pip-version-check "$package==$version" ${with:+"$with"} ;;
    conda)
      need micromamba "see https://mamba.readthedocs.io"
      micromamba create --quiet --yes --prefix "$home" --channel conda-forge "$package=$version" ${beside:+"$beside=$version"} ;;
    npm)
      need npm "install Node.js 20.19 or later"
      # shellcheck disable=SC2086 # $with is a list.
      npm install --prefix "$home" --ignore-scripts --no-audit --no-fund --loglevel=error "$package@$version" $with
      mkdir -p "$home/node_modules/.bin"
      ln -s node_modules/.bin "$home/bin" ;;
  esac >&2
  # Without its install script, the package's own `claude` is a stub.
  if [ "$tool" = claude ]; then
    rm "$home/bin"
    mkdir "$home/bin"
    for program in "$home"/node_modules/@anthropic-ai/claude-code-*/claude; do
      [ -e "$home/bin/claude" ] || ln -s "$program" "$home/bin/claude"
    done
  fi
  touch "$home/.installed"
fi
echo "$home/bin"
