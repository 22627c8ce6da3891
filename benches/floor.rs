//! The least that a runner can do for the benchmark's cases: for each, one folder, three copies,
//! three commands with their output captured and a cleared environment, and the cleanup.
//!
//!     rustc -O --edition 2024 floor.rs && ./floor CASES TEMP JOBS [NAME=VALUE]...

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

fn run(folder: &Path, env: &[(&str, &str)], program: &str, args: &[&str]) {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).env_clear().env("PATH", "/usr/bin").stdin(Stdio::null());
    assert!(command.envs(env.iter().copied()).output().unwrap().status.success());
}

fn run_case(case: &Path, folder: &Path, env: &[(&str, &str)]) {
    fs::create_dir(folder).unwrap();
    for file in ["report.json", "fixed.md", "doc.md"] {
        fs::copy(case.join(file), folder.join(file)).unwrap();
    }
    run(folder, env, "/usr/bin/cat", &["report.json"]);
    run(folder, env, "/usr/bin/cp", &["fixed.md", "doc.md"]);
    run(folder, env, "/usr/bin/cp", &["fixed.md", "doc.md"]);
    fs::remove_dir_all(folder).unwrap();
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let [_, cases, temp, jobs, env @ ..] = &args[..] else { panic!("usage: floor CASES TEMP JOBS [NAME=VALUE]...") };
    let env = Vec::from_iter(env.iter().map(|variable| variable.split_once('=').unwrap()));
    let entries = fs::read_dir(cases).unwrap().map(Result::unwrap);
    let cases: Vec<PathBuf> =
        entries.filter(|entry| entry.file_type().unwrap().is_dir()).map(|entry| entry.path()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(case) = cases.get(index) else { break };
            run_case(case, &Path::new(temp).join(format!("floor-{}-{index}", std::process::id())), &env);
        }
    };
    std::thread::scope(|scope| (0..jobs.parse().unwrap()).for_each(|_: usize| drop(scope.spawn(work))));
}
