//! Runs a suite under `cargo test` and `cargo nextest`, one test for each case.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::Sender;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{panic, thread};

use libtest_mimic::{Arguments, Failed, Trial};

use crate::base::diagnostic::Diagnostic;
use crate::case::source::FoundCase;
use crate::case::{Overrides, source};
use crate::engine::{Engine, Options, Reruns};
use crate::report;
use crate::report::data::{CaseReport, Report};
use crate::workspace::Host;

/// A suite as a test target of a Rust project.
///
/// ```toml
/// [dev-dependencies]
/// gateproof = { path = "../gateproof", default-features = false }
///
/// [[test]]
/// name = "conformance"
/// harness = false
/// ```
///
/// ```no_run
/// // tests/conformance.rs
/// fn main() -> std::process::ExitCode {
///     # macro_rules! env { ($name:literal) => { "mylint" } }
///     gateproof::Harness::new("cases").bin(env!("CARGO_BIN_EXE_mylint")).run()
/// }
/// ```
///
/// Cases with an `agent` block are listed as ignored: they need the `gateproof` program.
#[derive(Clone, Debug)]
#[must_use]
pub struct Harness {
    path: PathBuf,
    overrides: Overrides,
}

impl Harness {
    /// The cases at or below `path`. Under cargo, a relative path starts at the package's root.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), overrides: Overrides::default() }
    }

    /// The target's program, as `--bin` names it.
    pub fn bin(mut self, program: impl Into<PathBuf>) -> Self {
        self.overrides.bin = Some(program.into());
        self
    }

    /// A built-in profile or a profile file, as `--target` names it.
    pub fn target(mut self, profile: impl Into<String>) -> Self {
        self.overrides.target = Some(profile.into());
        self
    }

    /// The Claude Code plugin whose hooks are fired, as `--plugin` names it.
    pub fn plugin(mut self, folder: impl Into<PathBuf>) -> Self {
        self.overrides.plugin = Some(folder.into());
        self
    }

    /// Fails a case that has a doubt, as `--strict` does, even in a suite with `strict: false`.
    pub fn strict(mut self) -> Self {
        self.overrides.strict = Some(true);
        self
    }

    /// Runs the tests that the process's arguments select. Return the result from `main`.
    #[must_use]
    pub fn run(self) -> ExitCode {
        self.run_trials().unwrap_or_else(|problem| {
            tell(&report::diagnostics([&problem]));
            ExitCode::FAILURE
        })
    }

    fn run_trials(&self) -> Result<ExitCode, Diagnostic> {
        let broken =
            |error: std::io::Error| Diagnostic::new(format!("cannot set the run up: {error}"));
        let host = Host::new(std::env::vars_os(), std::env::current_dir().map_err(broken)?);
        let (entries, doubts) =
            source::find(std::slice::from_ref(&self.path), &self.overrides, &host)?;
        let engine = Arc::new(Engine::start(Options::default(), &host)?);
        let (names, (sender, ended)) = (source::short_names(&entries), mpsc::channel());
        let trial = |(entry, name): (FoundCase, String)| {
            let needs_agent = entry.needs_agent();
            let (engine, flags, ended) =
                (Arc::clone(&engine), self.overrides.flags(), sender.clone());
            Trial::test(report::line(&name), move || test(&engine, &entry, &flags, &ended))
                .with_ignored_flag(needs_agent)
        };
        let (trials, arguments) =
            (entries.into_iter().zip(names).map(trial).collect(), Arguments::from_args());
        // The children of the main thread are taken for orphans, so no case may run on it.
        let tests = thread::spawn(move || libtest_mimic::run(&arguments, trials));
        let conclusion = tests.join().unwrap_or_else(|panic| panic::resume_unwind(panic));

        let mut report = report::build::of_run(
            ended.try_iter().collect(),
            &engine.clear_up(),
            None,
            Duration::ZERO,
        );
        report.doubt(&doubts);
        report.warnings.extend(report.caveat().filter(|_| !report.cases.is_empty()));
        tell(&report::notices(&report));
        if let Some(program) = self.overrides.bin.as_ref().filter(|_| !conclusion.has_failed()) {
            engine.require_use_of_target(program, conclusion.num_filtered_out == 0)?;
        }
        Ok(conclusion.exit_code())
    }
}

fn tell(text: &str) {
    let _ = std::io::stderr().write_all(report::plain(text).as_bytes());
}

fn test(
    engine: &Engine,
    entry: &FoundCase,
    rerun_flags: &[String],
    ended: &Sender<CaseReport>,
) -> Result<(), Failed> {
    if engine.interrupt().is_some() {
        return Err("the run was interrupted".into());
    }
    let result = engine
        .run_unless_eval(entry, Reruns::default())
        .ok_or("this is an eval: run it with `gateproof eval`")?;
    let case = report::build::of_case(entry, &result, rerun_flags);
    let _ = ended.send(case.clone());
    let (is_red, report) = (case.status.is_red(), Report::of(vec![case]));
    if is_red {
        Err(report::plain(&(report::invalid_cases(&report) + &report::failures(&report))).into())
    } else {
        Ok(())
    }
}
