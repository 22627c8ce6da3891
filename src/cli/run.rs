//! `gateproof run`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::time::Instant;

use parking_lot::Mutex;

use super::memory::Memory;
use super::output::Output;
use super::progress::Progress;
use super::running::Jobs;
use super::selection::Selection;
use super::watch::Watch;
use super::{Exit, Failure, overwrite, running};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, count};
use crate::case::source;
use crate::case::source::FoundCase;
use crate::case::spec::SUITE_FILE;
use crate::checks::{Doubt, doubts};
use crate::engine::{Engine, Options, Reruns};
use crate::report;
use crate::report::data::{Report, Shard};
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Replay hook cases in this agent's real program. PATH alone means Claude Code, which policies and `agent` scripts need
    #[arg(long, value_name = "[AGENT=]PATH", value_parser = running::AgentPath::parse, help_heading = "What is under test")]
    agent: Vec<running::AgentPath>,
    /// Only the cases that failed last time, or all if none did
    #[arg(long, help_heading = "Which cases")]
    failed: bool,
    /// Only the Kth of N parts. A case stays in its part as others are added
    #[arg(long, value_name = "K/N", help_heading = "Which cases")]
    shard: Option<Shard>,
    #[command(flatten)]
    jobs: Jobs,
    /// Leave the workspaces on disk, and print how to repeat each failing command
    #[arg(long, help_heading = "Running")]
    keep: bool,

    /// Start no more cases after a red one
    #[arg(long, help_heading = "Running")]
    fail_fast: bool,
    /// Run each case N times, and fail one whose results differ
    #[arg(long, value_name = "N", help_heading = "Running")]
    repeat: Option<NonZeroUsize>,
    /// Run each green case again in its variations, such as with CRLF, in an odd path, or without a guard's helper programs
    #[arg(long, help_heading = "Running")]
    vary: bool,
    /// Keep running, and rerun the affected cases whenever a file changes
    #[arg(long, help_heading = "Running")]
    watch: bool,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    args.output.forget_earlier(&[])?;
    let mut options = Options { keep: args.keep, ..args.jobs.options() };
    for program in &args.agent {
        program.add_to(&mut options, host)?;
    }
    let engine = Engine::start(options, host)?;
    if args.watch {
        let watch =
            Watch { selection: &args.selection, output: &args.output, engine: &engine, host };
        return watch.keep_running(|entries, is_whole| {
            once(args, entries, &[], is_whole, &engine.renewed(host)?, host)
        });
    }
    let (entries, doubts) = args.selection.select(host)?;
    once(args, entries, &doubts, args.selection.is_whole(), &engine, host)
}

/// Runs `entries` and reports. Unless they are all there are, no other case is missed.
fn once(
    args: &Args,
    mut entries: Vec<FoundCase>,
    doubts: &[Doubt],
    is_whole: bool,
    engine: &Engine,
    host: &Host,
) -> Result<Exit, Failure> {
    args.output.protect(&overwrite::inputs_of(&entries))?;
    let baseline = args.output.baseline()?;

    let is_idle = |agent: &AgentKind| {
        !agent.is_native() && entries.iter().all(|entry| entry.agent != Some(*agent))
    };
    let idle = engine
        .options
        .programs
        .iter()
        .map(|program| program.agent)
        .filter(is_idle)
        .map(doubts::case::idle_program);
    let doubts = &Vec::from_iter(doubts.iter().cloned().chain(idle));

    let shard =
        args.shard.as_ref().map(|shard| identify(shard, args, &entries, engine)).transpose()?;
    entries.retain(|entry| shard.as_ref().is_none_or(|shard| shard.has(&entry.id())));
    let (mut memory, due) = (Memory::recall(&entries, host), entries.len());
    if args.failed && entries.iter().any(|entry| memory.was_red(entry)) {
        entries.retain(|entry| memory.was_red(entry));
    }
    // Slow cases go first, so that none starts last and keeps the run waiting. With fail-fast,
    // the order decides what is reported, and that must not depend on the cache.
    if !args.fail_fast && args.jobs.jobs != NonZeroUsize::new(1) {
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(memory.duration_of(entry)));
    }

    let mut report = run_all(args, &entries, engine)?;
    if report.cases.is_empty() && shard.is_none() && report.interrupted.is_none() {
        return Err(Diagnostic::new(format!(
            "no case was run, and {} left out",
            count(report.evals_left_out, "eval")
        ))
        .help("evals are run by `gateproof eval`")
        .into());
    }
    memory.learn(&report);
    let is_whole = is_whole
        && shard.is_none()
        && !args.failed
        && !args.fail_fast
        && report.interrupted.is_none();
    if let Some(program) = &args.selection.target.bin
        && report.cases.iter().all(|case| !case.status.is_red())
    {
        engine.require_use_of_target(program, is_whole)?;
    }
    let left_out = due - report.cases.len() - report.evals_left_out;
    report.shard = shard.map(|shard| Shard { left_out, ..shard });
    report.doubt(doubts);
    args.output.emit(&mut report, baseline.as_ref(), is_whole, host)?;
    Ok(Exit::of(&report))
}

fn run_all(args: &Args, entries: &[FoundCase], engine: &Engine) -> Result<Report, Failure> {
    let repeats = args.repeat.map_or(0, |times| times.get() - 1);
    let (reruns, flags) =
        (Reruns { repeats, vary: args.vary, keeps_all: false }, rerun_flags(args));
    let (started, progress) = (Instant::now(), Progress::new(entries.len()));
    let collector = Mutex::new(report::Collector::default());
    let ended = engine.run_all(entries, reruns, |index, result| {
        let case = result.map(|result| report::build::of_case(&entries[index], &result, &flags));
        if let Some(case) = &case {
            if args.fail_fast && case.status.is_red() {
                engine.start_no_more();
            }
            if args.output.verbose {
                progress.show_commands(case);
            }
        }
        progress.finished(case.as_ref());
        case.map(|case| collector.lock().add(case))
    })?;
    drop(progress);

    let not_started = entries.len() - ended.len();
    let evals_left_out = ended.iter().filter(|case| case.is_none()).count();
    let cases = collector.into_inner().into_cases();
    let mut report = Report { evals_left_out, ..running::conclude(engine, cases, started) };
    if not_started > 0 {
        report.warnings.push(format!("{not_started} of {} cases were not started", entries.len()));
    }
    Ok(report)
}

/// The flags that a command needs to run a case again in the same way, as shell words.
fn rerun_flags(args: &Args) -> Vec<String> {
    let mut flags = args.selection.target.overrides().flags();
    flags.extend(args.agent.iter().map(running::AgentPath::flag));
    if let Some(times) = args.repeat {
        flags.push(format!("--repeat {times}"));
    }
    if args.vary {
        flags.push("--vary".to_owned());
    }
    flags
}

/// The shard, marked with what tells its run from others: the cases and the targets.
fn identify(
    shard: &Shard,
    args: &Args,
    entries: &[FoundCase],
    engine: &Engine,
) -> Result<Shard, Failure> {
    let targets: BTreeSet<_> = engine
        .each(&source::suites(entries), |suite| engine.target_of(suite))?
        .into_iter()
        .flatten()
        .collect();
    Ok(shard.of_run(|mut digest| {
        digest(
            format!(
                "{:?}",
                (
                    args.selection.target.overrides().strict,
                    args.vary,
                    args.repeat,
                    Vec::from_iter(args.agent.iter().map(|program| program.agent))
                )
            )
            .as_bytes(),
        );
        for entry in entries {
            entry.describe(&mut digest);
        }
        for suite in source::suites(entries) {
            digest(&std::fs::read(suite.folder.join(SUITE_FILE)).unwrap_or_default());
        }
        for target in targets {
            digest(target.to_string().as_bytes());
        }
    }))
}
