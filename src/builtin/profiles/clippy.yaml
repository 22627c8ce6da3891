name: cargo
description: Clippy, the Rust linter, through cargo
version: [$bin, clippy, --version]
timeout: 2m
pass_env: [RUSTUP_HOME, RUSTUP_TOOLCHAIN]
tools: [cargo-clippy, clippy-driver, rustc]
env:
  # rustup's proxies find their toolchains here, unless the caller's own variable says otherwise.
  RUSTUP_HOME: $caller_home/.rustup
  CARGO_TARGET_DIR: <SEED>/tmp/target
config_files: [Cargo.toml, clippy.toml, .clippy.toml, .cargo/config.toml]
project_config_files: [build.rs, rust-toolchain, rust-toolchain.toml, .cargo/config]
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
