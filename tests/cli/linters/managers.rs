//! The tool under test is the one that the caller's shell runs, whichever real manager installed it.

use std::process::Command;

use super::installed;
use crate::support::{Outcome, PROGRAM, Scratch};

/// Runs `setup` in a shell, and then a first case of `target`. That must pass with this `version`.
#[track_caller]
fn after(setup: &str, target: &str, version: &str) {
    let scratch = Scratch::empty().with_temp_apart();
    let gateproof = format!("TMPDIR=/tmp {PROGRAM}");
    let script = format!(
        "{{ {setup}; }} >&2; {gateproof} init --target {target} >&2; {gateproof} run --format json"
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", &script])
        .current_dir(scratch.path(""))
        .env("OWN_HOME", scratch.path("home"));
    let run = Outcome::of(&mut assert_cmd::Command::from_std(shell)).exits(0);
    assert_eq!(run.json["cases"][0]["target"]["version"], version, "{}", run.text);
}

/// It leaves the real HOME, and with it the settings that say where the registries are.
const AT_HOME: &str = "export HOME=$OWN_HOME XDG_CACHE_HOME=$OWN_HOME/.cache; mkdir -p $HOME";

#[test]
#[ignore = "make test-linters"]
fn mise() {
    let (mise, old, new) = (installed("mise"), installed("ruff 0.12.0"), installed("ruff"));
    let setup = format!(
        "{AT_HOME}; export MISE_OFFLINE=1 PATH=$HOME/.local/share/mise/shims:{mise}:{new}:/usr/bin:/bin
        mkdir -p $HOME/old/bin; cp {old}/ruff $HOME/old/bin; mise link ruff@0.12.0 $HOME/old
        echo ruff 0.12.0 > .tool-versions; mise reshim"
    );
    after(&setup, "ruff", "0.12.0");
    // With no version chosen, its shim gives way to the rest of the PATH.
    after(
        &format!("{setup}; rm .tool-versions; test -e $HOME/.local/share/mise/shims/ruff"),
        "ruff",
        "0.17.8",
    );
}

#[test]
#[ignore = "make test-linters"]
fn rustup() {
    let cargo = format!("{}/cargo", installed("clippy"));
    // A second toolchain, which is the real one but for the version that it tells.
    let setup = format!(
        r#"real=$(rustc --print sysroot); mkdir -p other/bin; ln -s $real/lib other; ln -s $real/bin/* other/bin; rm other/bin/cargo
        printf '#!/bin/sh\ncase $2 in --version) echo 9.9.9;; *) exec %s "$@";; esac' $real/bin/cargo > other/bin/cargo; chmod +x other/bin/cargo
        unset RUSTUP_TOOLCHAIN; export RUSTUP_HOME=$OWN_HOME PATH=$(dirname {cargo}):/usr/bin:/bin
        rustup toolchain link real $real; rustup default real; rustup toolchain link other other; echo other > rust-toolchain"#
    );
    after(&setup, "clippy", "9.9.9");
}

#[test]
#[ignore = "make test-linters"]
fn uv_pipx_and_pip_for_one_user() {
    let (uv, wanted) = (installed("uv"), "--no-index --find-links . codespell");
    for install in [
        format!("{uv}/uv tool install --python /usr/bin/python3 {wanted}"),
        format!("{uv}/pipx install --python {uv}/python codespell-*.whl"),
        format!(
            "PYTHONPATH=$(echo {uv}/../lib/*/site-packages) /usr/bin/python3 -m pip install --user --break-system-packages {wanted}"
        ),
    ] {
        let download = format!("{uv}/pip download --quiet codespell==2.4.1");
        after(
            &format!("{download}; {AT_HOME}; PATH=$HOME/.local/bin:{uv}:/usr/bin:/bin; {install}"),
            "codespell",
            "2.4.1",
        );
    }
}

#[test]
#[ignore = "make test-linters"]
fn npm_and_pnpm() {
    let pnpm = installed("pnpm");
    after(
        "npm install --global --prefix g prettier@3.6.2; PATH=$PWD/g/bin:$PATH",
        "prettier",
        "3.6.2",
    );
    after(
        &format!("echo {{}} > package.json; {pnpm}/pnpm add --store-dir store prettier@3.6.2"),
        "prettier",
        "3.6.2",
    );
}

#[test]
#[ignore = "make test-linters"]
fn clippy_finds_a_dependency_that_cargo_has_fetched() {
    let scratch = Scratch::of("target: clippy");
    scratch
        .write(
            "cases/c/Cargo.toml",
            "[package]\nname = 'a'\nedition = '2021'\n[dependencies]\nitoa = '1'\n",
        )
        .write(
            "cases/c/src/lib.rs",
            "pub fn a() -> itoa::Buffer {\n    return itoa::Buffer::new();\n}\n",
        )
        .write(
            "cases/c/expect.yaml",
            "stages: [{files: [{path: src/lib.rs, check: {failing: 0, reporting: 1}}]}]",
        );
    super::with_tool(&scratch, "clippy", &["run"]).exits(0);
}
