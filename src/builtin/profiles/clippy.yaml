name: cargo
description: Clippy, the Rust linter, through cargo
version: [$bin, clippy, --version]
timeout: 2m
tools: [cargo-clippy, clippy-driver, rustc]
env: {CARGO_TARGET_DIR: <SEED>/tmp/target}
# A case's dependencies come from what `cargo fetch` has left there.
borrows:
  ~/.cargo/registry: [$CARGO_HOME/registry, ~/.cargo/registry]
  ~/.cargo/git: [$CARGO_HOME/git, ~/.cargo/git]
config_files: [Cargo.toml, clippy.toml, .clippy.toml, .cargo/config.toml, .cargo/config]
project_config_files: [build.rs, rust-toolchain, rust-toolchain.toml]
state: [Cargo.lock, ~/.cargo]
caches: true

check:
  command: [$bin, clippy, --offline, --message-format=json]
  exit: {clean: [0], findings: [101]}
  scope: project
  report:
    format: jsonl
    findings: $[?@.reason == 'compiler-message' && @.message.spans[0]].message
    require: $[?@.reason == 'build-finished']
    fields:
      rule: [$.code.code, null]
      file: $.spans[?@.is_primary == true].file_name
      line: $.spans[?@.is_primary == true].line_start
      column: $.spans[?@.is_primary == true].column_start
      end_line: $.spans[?@.is_primary == true].line_end
      end_column: $.spans[?@.is_primary == true].column_end
      message: $.message
      severity: $.level
    fails_on: [error, "error: internal compiler error"]
    # Lints run only on a crate that compiles. A lint that is denied has a name for its code.
    unparsed: $[?@.message.level == 'error' && (@.message.code == null || match(@.message.code.code, 'E[0-9]+'))].message

fix:
  command: [$bin, clippy, --offline, --fix, --allow-no-vcs, --allow-dirty]
  breaks_syntax: failed to automatically apply fixes suggested by rustc

select: [--, --cap-lints=allow, --force-warn=$rule]

rules:
  # It lists with dashes the names that its findings have with underscores.
  command: [sh, -c, "clippy-driver -W help | grep -E '^ *[^ ]+ +(allow|warn|deny|forbid) ' | tr - _"]
  list: {format: regex, pattern: '^ *(?<name>[\w:]+) ', names: [$.name], extensible: true}

sample:
  src/lib.rs: "pub fn is_empty(items: &[u8]) -> bool {\n    items.len() == 0\n}\n"
  Cargo.toml: "[package]\nname = \"sample\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
