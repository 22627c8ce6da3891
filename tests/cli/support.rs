//! A scratch suite, and the result of running gateproof on it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_gateproof");

/// A folder with the suite `cases`, and a temp and a cache folder of its own.
pub struct Scratch {
    folder: TempDir,
    /// What starts the program.
    launcher: &'static [&'static str],
    temp: Option<TempDir>,
}

impl Scratch {
    pub fn empty() -> Self {
        let scratch = Self { folder: tempfile::tempdir().unwrap(), launcher: &[], temp: None };
        fs::create_dir(scratch.path("tmp")).unwrap();
        scratch
    }

    /// A suite whose target is the stand-in gate.
    pub fn new() -> Self {
        Self::with("")
    }

    /// The same, with further lines in its `gateproof.yaml`.
    pub fn with(settings: &str) -> Self {
        Self::of(&format!("target: {ROOT}/tests/stand-ins/gate.yaml\n{settings}"))
    }

    /// The same, with these keys laid over the stand-in's profile.
    pub fn extending(keys: &str) -> Self {
        Self::of(&format!("target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, {keys}}}\n"))
    }

    /// A suite with this `gateproof.yaml`.
    pub fn of(suite_file: &str) -> Self {
        let scratch = Self::empty();
        scratch.write("cases/gateproof.yaml", suite_file);
        scratch
    }

    /// Lets the suite's commands write anywhere in the scratch folder, where a test can see what they did.
    pub fn with_writes(self) -> Self {
        self.write(
            "cases/gateproof.yaml",
            self.read("cases/gateproof.yaml") + "\nwritable: [..]\n",
        );
        self
    }

    /// Makes its doubts warnings, for a test whose stand-in does less than a sound gate would.
    pub fn lax(self) -> Self {
        self.write("cases/gateproof.yaml", self.read("cases/gateproof.yaml") + "\nstrict: false\n");
        self
    }

    /// Runs the program as on a system that cannot contain commands: Linux claims to be too old.
    pub fn uncontained(self) -> Self {
        let launcher: &[&str] =
            if cfg!(target_os = "linux") { &["setarch", "--uname-2.6"] } else { &[] };
        Self { launcher, ..self }
    }

    /// Keeps the workspaces elsewhere, for a scratch folder that has a tool's config at its top.
    pub fn with_temp_apart(self) -> Self {
        Self { temp: Some(tempfile::tempdir().unwrap()), ..self }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(relative)
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn chmod(&self, relative: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn git(&self, words: &str) -> &Self {
        let mut git = std::process::Command::new("git");
        git.args(words.split(' ')).current_dir(self.path("")).env_clear();
        assert!(git.status().unwrap().success());
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Adds a case whose project is `doc.md`, with a typo on its second line.
    pub fn case(&self, name: &str, expect: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("cases/{name}/doc.md"), "one\nteh end\n")
            .write(&format!("cases/{name}/expect.yaml"), expect)
    }

    /// The program, with an environment built from nothing.
    pub fn process(&self, args: &[&str]) -> std::process::Command {
        let words = [self.launcher, &[PROGRAM], args].concat();
        let mut command = std::process::Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(self.path(""))
            .env_clear()
            .env("PATH", "/usr/bin:/bin");
        let temp = self.temp.as_ref().map_or_else(|| self.path("tmp"), |own| own.path().to_owned());
        command.env("TMPDIR", temp).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::from_std(self.process(args));
        command.timeout(Duration::from_secs(300));
        command
    }

    pub fn gateproof(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    pub fn run(&self) -> Outcome {
        self.run_with(&[])
    }

    /// Runs the suite with a JSON report, and checks that no workspace is left.
    pub fn run_with(&self, args: &[&str]) -> Outcome {
        let outcome = self.gateproof(&[&["run", "--format", "json"], args].concat());
        assert_eq!(self.leftovers(), [] as [PathBuf; 0], "{}", outcome.text);
        outcome
    }

    pub fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    /// Stdout, unless that is JSON, and stderr.
    pub text: String,
    /// Stdout as JSON, or null.
    pub json: Value,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let (stdout, stderr) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_ne!(output.status.code(), Some(101), "gateproof panicked: {stderr}");
        assert!(!stderr.lines().any(|line| line.starts_with("thread '")), "{stderr}");
        let json: Value = serde_json::from_str(&stdout).unwrap_or_default();
        let text = if json.is_null() { format!("{stdout}{stderr}") } else { stderr };
        Self {
            code: output.status.code().expect("gateproof hung or was killed"),
            stdout,
            text,
            json,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.text.contains(part), "{part:?} is not in:\n{}", self.text);
        }
        self
    }

    #[track_caller]
    pub fn omits(self, part: &str) -> Self {
        assert!(!self.text.contains(part), "{part:?} is in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn case(&self, name: &str) -> &Value {
        let cases =
            self.json["cases"].as_array().unwrap_or_else(|| panic!("no report:\n{}", self.text));
        cases.iter().find(|case| case["name"] == name).unwrap_or_else(|| panic!("no case {name}"))
    }

    /// Asserts what in a case does not simply pass, as `surface.key=status`, space-separated.
    #[track_caller]
    pub fn has(self, name: &str, expected: &str) -> Self {
        let case = self.case(name);
        assert!(case["invalid"].is_null(), "{name} does not compile:\n{}", self.text);
        let mut seen = Vec::new();
        for (surface, cell) in case["surfaces"].as_object().unwrap() {
            let odd =
                cell["assertions"].as_array().unwrap().iter().filter(|one| one["status"] != "pass");
            seen.extend(odd.map(|one| match one["status"].as_str().unwrap() {
                "error" => format!("{surface}=error"),
                status => format!("{surface}.{}={status}", one["key"].as_str().unwrap()),
            }));
        }
        seen.dedup();
        assert_eq!(seen.join(" "), expected, "in {name}:\n{}", self.text);
        self
    }
}

/// Runs one case for each `(expect.yaml, what does not pass, a part of what is said of that row)`.
#[track_caller]
pub fn table<S: AsRef<str>>(scratch: &Scratch, rows: &[(S, &str, &str)]) {
    for (index, (expect, ..)) in rows.iter().enumerate() {
        scratch.case(&format!("row{index}"), expect.as_ref());
    }
    let mut outcome = scratch.run();
    for (index, (_, expected, says)) in rows.iter().enumerate() {
        let name = format!("row{index}");
        outcome = outcome.has(&name, expected);
        if !says.is_empty() {
            // Rendered alone, so that no other row's words can stand in for its own.
            let alone = json!({"schema": outcome.json["schema"], "cases": [outcome.case(&name)]});
            scratch.write("row.json", alone.to_string());
            scratch.gateproof(&["report", "row.json"]).says(&[says]);
        }
    }
}

/// Runs one case for each `(expect.yaml, the names of its doubts)`. Each must be green under
/// `--no-strict`, and else red exactly if it has a doubt.
#[track_caller]
pub fn doubts<S: AsRef<str>>(scratch: &Scratch, rows: &[(S, &str)]) {
    for (index, (expect, _)) in rows.iter().enumerate() {
        scratch.case(&format!("row{index}"), expect.as_ref());
    }
    let (lax, strict) = (scratch.run_with(&["--no-strict"]).exits(0), scratch.run());
    for (index, (expect, expected)) in rows.iter().enumerate() {
        let (name, expect) = (format!("row{index}"), expect.as_ref());
        let raised = lax.case(&name)["doubts"].as_array().into_iter().flatten();
        let names: Vec<_> = raised.map(|doubt| doubt["name"].as_str().unwrap()).collect();
        assert_eq!(names.join(" "), *expected, "in {name}, {expect}:\n{}", lax.text);
        let is_red = strict.case(&name)["status"] == "fail";
        assert_eq!(is_red, !expected.is_empty(), "in {name}, {expect}:\n{}", strict.text);
    }
}

/// A case with one check of `doc.md`, which runs `script` unless that is empty.
pub fn check(script: &str, keys: &str) -> String {
    scripted("CHECK", script, &format!("files: [{{path: doc.md, check: {{{keys}}}}}]"))
}

/// The same, where the gate reads the file and then prints `output`.
pub fn prints(output: &str, keys: &str) -> String {
    check(&format!("cat \"$1\" >/dev/null; cat <<'END'\n{output}\nEND"), keys)
}

pub fn fix(script: &str, keys: &str) -> String {
    scripted("FIX", script, &format!("files: [{{path: doc.md, fix: {{{keys}}}}}]"))
}

pub fn hook(script: &str, keys: &str) -> String {
    scripted("HOOK", script, &format!("hook: {{{keys}}}"))
}

/// A case whose own settings have these groups of hooks for `PreToolUse`, and that calls Bash.
pub fn guarded(groups: &Value, keys: &str) -> String {
    let settings = serde_json::json!({"hooks": {"PreToolUse": groups}}).to_string();
    let call = "event: PreToolUse, tool: Bash, input: {command: ls}";
    format!(
        "project: {{.claude/settings.json: {}}}\nstages: [{{hook: {{{call}, {keys}}}}}]",
        quoted(&settings)
    )
}

/// A case of one stage, in which the stand-in gate runs `script` for `verb`.
pub fn scripted(verb: &str, script: &str, stage: &str) -> String {
    format!("env: {{ON_{verb}: {}}}\nstages: [{{{stage}}}]\n", quoted(script))
}

/// `text` as a YAML scalar.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The sample gate, which `cargo test` builds beside the program.
pub fn wordgate() -> String {
    let path = Path::new(PROGRAM).with_file_name("examples/wordgate");
    assert!(path.exists(), "build the sample gate first: cargo build --examples");
    path.display().to_string()
}

/// The pinned Claude Code. It may be started only where nothing but loopback can be reached.
pub fn claude() -> String {
    let interfaces = fs::read_to_string("/proc/self/net/route").unwrap();
    assert_eq!(
        interfaces.lines().count(),
        1,
        "this test has a route out; run it with `make test-agent`"
    );
    std::env::var("CLAUDE_UNDER_TEST")
        .expect("run this test with `make test-agent`, which installs Claude Code")
}

/// Whether a living process has this id.
pub fn is_running(id: &str) -> bool {
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", id.trim()])
        .output()
        .unwrap()
        .stdout;
    !state.trim_ascii().is_empty() && !state.trim_ascii().starts_with(b"Z")
}

/// Makes `folder` a plugin whose Stop hook runs `command`.
pub fn plugin_with(scratch: &Scratch, folder: &str, command: &str) {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
    scratch.write(&format!("{folder}/hooks/hooks.json"), hooks.to_string());
}

/// A suite with its own copies of the stand-ins, so that no output names the checkout.
pub fn suite(cases: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::of("target: ../gate.yaml\n");
    for name in ["gate", "gate.yaml", "agent"] {
        let bytes = fs::read(format!("{ROOT}/tests/stand-ins/{name}")).unwrap();
        scratch.write(name, bytes).chmod(name, 0o755);
    }
    for (name, expect) in cases {
        scratch.case(name, expect).chmod(&format!("cases/{name}/doc.md"), 0o644);
    }
    scratch
}
