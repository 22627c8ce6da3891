//! Each package, used outside the checkout by someone who has no Rust.

use crate::manual;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::support::{Outcome, ROOT, Scratch};

/// A project with a Python file, and a PATH with Ruff, Python, Node.js and git, but no cargo.
struct User(Scratch);

impl User {
    fn new() -> Self {
        let scratch = Scratch::empty();
        scratch.write("app.py", "import os\n").write("bin/.keep", "");
        let installed = |tool: &str| {
            let folder = Outcome::of(Command::new(format!("{ROOT}/examples/install.sh")).arg(tool));
            Path::new(folder.exits(0).stdout.trim()).join(tool)
        };
        let on_path = |tool: &str| {
            let found = Outcome::of(Command::new("sh").args(["-c", "command -v $0", tool]));
            assert_eq!(found.code, 0, "this test needs {tool} on the PATH");
            PathBuf::from(found.stdout.trim())
        };
        let tools = ["ruff", "pre-commit"].map(installed).into_iter();
        for program in tools.chain(["python3", "node", "npm", "git"].map(on_path)) {
            let link = scratch.path("bin").join(program.file_name().unwrap());
            std::os::unix::fs::symlink(program, link).unwrap();
        }
        Self(scratch)
    }

    fn runs(&self, script: &str) -> Outcome {
        let dist = std::env::var("DIST").expect("run this test with `make test-dist`");
        let mut command = Command::new("/bin/sh");
        command
            .args(["-ec", &format!("if command -v cargo; then exit 99; fi; {script}")])
            .current_dir(self.0.path(""));
        command.env_clear().envs([("DIST", dist.as_str()), ("CHECKOUT", ROOT)]);
        command.env("PATH", format!("{}:/usr/bin:/bin", self.0.path("bin").display()));
        Outcome::of(command.env("HOME", self.0.path("tmp")))
    }

    fn goes_green_and_then_red(&self, gateproof: &str) {
        self.runs(&format!("{gateproof} init --target ruff; {gateproof} new unused app.py"))
            .exits(0);
        self.runs(&format!("{gateproof} run")).exits(0).says(&["2 cases: 2 pass"]);
        self.0.write("cases/unused/app.py", "print()\n");
        self.runs(&format!("{gateproof} run")).exits(1).says(&["1 fail"]);
    }
}

/// The manual's command for someone who has `tool`, run beside the packages.
fn installing_with(tool: &str) -> String {
    let page = manual::text_of("install");
    let row = page.lines().find_map(|line| line.strip_prefix(&format!("| {tool} | `")));
    format!("cp $DIST/*.* .; {}", row.unwrap().trim_end_matches("` |"))
}

#[test]
#[ignore = "needs the packages: make test-dist"]
fn the_wheel_runs_a_real_linter() {
    let user = User::new();
    user.runs("python3 -m venv .venv").exits(0);
    user.runs(&format!(
        ". .venv/bin/activate; export PIP_NO_INDEX=1; {}",
        installing_with("Python")
    ))
    .exits(0);
    user.goes_green_and_then_red(".venv/bin/gateproof");
}

#[test]
#[ignore = "needs the packages: make test-dist"]
fn the_npm_package_runs_a_real_linter_and_says_when_its_platforms_package_is_missing() {
    let user = User::new();
    user.0.write("package.json", "{}");
    user.runs("npm install --offline --omit=optional $DIST/gateproof-[0-9]*.tgz").exits(0);
    user.runs("node_modules/.bin/gateproof --version").exits(2).says(&["is not installed"]);
    user.runs(&format!("export npm_config_offline=true; {}", installing_with("Node.js"))).exits(0);
    user.runs("npm ci --offline --os=sunos; npm ci --offline").exits(0);

    user.goes_green_and_then_red("node_modules/.bin/gateproof");
}

/// GitHub's runner is a stand-in: the test runs the action's steps with the runner's variables.
#[test]
#[ignore = "needs the packages: make test-dist"]
fn the_action_installs_the_archive_of_its_release_and_runs_a_suite() {
    let user = User::new();
    let action = std::fs::read_to_string(format!("{ROOT}/action.yml")).unwrap();
    let action: serde_json::Value = serde_yaml::from_str(&action).unwrap();
    let [install, run] = [0, 1].map(|step| action["runs"]["steps"][step]["run"].as_str().unwrap());
    let version = env!("CARGO_PKG_VERSION");
    let release = format!("site/us/releases/download/v{version}");
    user.runs(&format!(
        "mkdir -p {release}; cd {release}; cp $DIST/*.tar.gz .; shasum -a 256 *.tar.gz > SHA256SUMS"
    ))
    .exits(0);
    let with = |inputs: &str| {
        user.runs(&format!(
            "export GITHUB_ACTION_PATH=$CHECKOUT RUNNER_TEMP=$PWD/tmp GITHUB_PATH=$PWD/added
            export GITHUB_SERVER_URL=file://$PWD/site ACTION_REPOSITORY=us ACTION_REF=v{version}; {inputs} {install}"
        ))
    };
    with("").exits(0);
    // A stand-in for `gh release download`.
    user.0
        .write("bin/gh", "#!/bin/sh\ncp site/$5/releases/download/$3/$7 $9\n")
        .chmod("bin/gh", 0o755);
    with("GH_TOKEN=dummy GITHUB_SERVER_URL=file:///private").exits(0);
    with(&format!("for file in {release}/*.gz; do echo >> $file; done;"))
        .exits(1)
        .says(&["does not have the checksum"]);
    with("ARCHIVE=$(ls $DIST/*.tar.gz) RUNNER_TEMP=$PWD/other").exits(0);
    assert_eq!(user.0.read("added").lines().count(), 3);
    user.goes_green_and_then_red("$(head -1 added)/gateproof");
    let step = format!("PATH=$(tail -1 added):$PATH CASES=cases ARGS='--filter f*'; {run}");
    user.runs(&step).exits(0).says(&["1 case: 1 pass"]);
}

#[test]
#[ignore = "needs the packages: make test-dist"]
fn pre_commit_runs_both_hooks() {
    let user = User::new();
    let config = manual::example("install", ".pre-commit-config.yaml");
    user.0.write(
        ".pre-commit-config.yaml",
        config.replace("https://github.com/OWNER/gateproof", "tmp/hooks"),
    );
    user.0.write(".gitignore", "bin\ntmp\ngateproof-*\n");
    user.runs(&format!("{}; mv gateproof bin", installing_with("neither"))).exits(0);
    user.runs(concat!(
        "gateproof init --target ruff; git init -q
        git init -q tmp/hooks; cp $CHECKOUT/.pre-commit-hooks.yaml tmp/hooks; cd tmp/hooks
        git add .; git -c user.name=test -c user.email=test@example.com commit -qm hooks; git tag v",
        env!("CARGO_PKG_VERSION")
    ))
    .exits(0);
    let hook = |id: &str| user.runs(&format!("git add .; pre-commit run gateproof-{id}"));
    for id in ["validate", "lint"] {
        hook(id).exits(0).says(&["Passed"]);
    }
    user.0.write("cases/first/expect.yaml", "stagez: []").write("hooks/hooks.json", "{");
    hook("validate").exits(1).says(&["did you mean `stages`?"]);
    hook("lint").exits(1).says(&["hooks-syntax"]);
}
