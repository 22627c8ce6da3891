//! `gateproof eval`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::FalseyValueParser;

use super::output::Output;
use super::progress::Progress;
use super::selection::Selection;
use super::spending::{Spending, announce};
use super::{Exit, Failure, console, engine, validate};
use crate::diagnostic::{Diagnostic, count, tidy};
use crate::eval::{Artifacts, Eval, Evaluator, History, Rollup, Spender, plugin_hash};
use crate::machine::Host;
use crate::report;
use crate::run::{Options, Runner};
use crate::source::Entry;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    spending: Spending,
    /// The model that judges rubrics [default: claude-haiku-4-5]
    #[arg(long, value_name = "MODEL", env = "GATEPROOF_JUDGE_MODEL", help_heading = "Judging")]
    judge_model: Option<String>,
    /// Skip the judge for a trial that a code grader has failed
    #[arg(long, env = "GATEPROOF_FAST", value_parser = FalseyValueParser::new(), help_heading = "Judging")]
    fast: bool,
    /// Grade an earlier run's trials again, without running the agent
    #[arg(long, value_name = "latest|DIR", help_heading = "Judging")]
    rejudge: Option<PathBuf>,
    /// Print the judge's verdicts on N trials beside the agent's results
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Judging")]
    sample: usize,
    /// Where trials and history.jsonl are kept [default: .evals in the suite]
    #[arg(long, value_name = "DIR", env = "GATEPROOF_RESULTS", help_heading = "Output")]
    results: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    args.output.forget_earlier(&[])?;
    let (started, entries, baseline) =
        (Instant::now(), args.selection.entries(host)?, args.output.baseline()?);
    // Nothing is spent on a suite that does not compile.
    validate::compile_all(&entries)?;
    let mut evals = evals_of(&entries, args)?;
    let suite = std::sync::Arc::clone(&evals[0].case.suite);
    let results = args.results.clone().unwrap_or_else(|| tidy(&suite.folder.join(".evals")));
    let rejudge = args.rejudge.as_ref().map(|name| Artifacts::find(&results, name)).transpose()?;
    if let Some(run) = &rejudge {
        keep_recorded(&mut evals, run)?;
    }
    let can_spend = rejudge.is_none() || evals.iter().any(Eval::has_rubric);
    let agent = if can_spend { Some(engine::agent(&args.spending.agent, host)?) } else { None };
    let options = Options { jobs: args.spending.jobs(&suite.eval), agent, ..Options::default() };
    let (supervisor, settings) = (
        engine::supervisor()?,
        args.spending.settings(&suite.eval, args.judge_model.as_deref(), host),
    );
    let (runner, spender) = (
        Runner::new(&options, &supervisor, host)?,
        Spender::new(options.agent.as_ref(), &settings),
    );
    let artifacts = Artifacts::new(&results);
    let evaluator = Evaluator {
        runner: &runner,
        spender: &spender,
        artifacts: &artifacts,
        rejudge,
        is_fast: args.fast,
    };
    let trials = evals.iter().map(|eval| eval.trials).sum();
    announce(
        &format!("{} in {}", count(evals.len(), "eval"), count(trials, "trial")),
        evaluator.ceiling(&evals),
        &settings,
    )?;
    Artifacts::prepare(&results)?;

    let progress = Progress::new(trials);
    let outcomes = evaluator.run(&evals, || progress.finished(None));
    drop(progress);
    let outcomes = outcomes.or_else(|problem| {
        if runner.interrupt().is_some() { Ok(Vec::new()) } else { Err(problem) }
    })?;
    let flags = args.selection.target.overrides().flags();
    // An interrupt can only take the last evals away, so the two lists stay in step.
    let cases = evals
        .iter()
        .zip(&outcomes)
        .map(|(eval, outcome)| report::build::of_case(eval.entry, &outcome.result, &flags));
    let mut report = engine::conclude(&runner, cases.collect(), started);
    let mut rollup = Rollup::of(&outcomes);
    rollup.run = artifacts.folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    (rollup.rejudged, rollup.interrupted) =
        (evaluator.rejudge.is_some(), report.interrupted.is_some());
    (rollup.judge_model, rollup.cost_usd) = (settings.judge_model.clone(), spender.spent());
    rollup.plugin_hash = suite.plugin.as_ref().map(|plugin| plugin_hash(plugin, &results));
    let mut history = History::read(&results);
    if history.unreadable > 0 {
        let lines = count(history.unreadable, "line");
        report
            .warnings
            .push(format!("{lines} of history.jsonl cannot be read, and is passed over"));
    }
    let appended = history.append(rollup).map_err(|error| {
        Failure::new(format!("cannot add to the history in {}: {error}", results.display()))
    });
    args.output.emit(&mut report, baseline.as_ref(), false, host)?;
    args.output
        .aside(&(report::eval::rollup(&history) + &report::eval::sample(&outcomes, args.sample)))?;
    console::err(&format!(
        "The trials are kept in {}.\n",
        report::line(&artifacts.folder.display().to_string())
    ));
    appended.map(|()| Exit::of(&report))
}

/// The evals among `entries`. There is at least one, and they are of one suite.
fn evals_of<'a>(entries: &'a [Entry], args: &Args) -> Result<Vec<Eval<'a>>, Failure> {
    let eval = |entry: &'a Entry| {
        let case = entry.compile().ok()?;
        let own = case.eval()?.1.grading.trials.filter(|_| args.spending.trials.is_none());
        Some(Eval {
            entry,
            trials: own.unwrap_or_else(|| args.spending.trials(&case.suite.eval)),
            case,
        })
    };
    let evals: Vec<_> = entries.iter().filter_map(eval).collect();
    let Some(first) = evals.first() else {
        return Err(Diagnostic::new("no eval is selected")
            .help("an eval is a case whose `agent` block has no `script`")
            .into());
    };
    if evals.iter().any(|eval| eval.entry.suite_root != first.entry.suite_root) {
        return Err(Diagnostic::new("the evals are in several suites")
            .help("run one suite at a time: each has its own budget and history")
            .into());
    }
    if first.case.suite.missing.is_empty() {
        Ok(evals)
    } else {
        Err(first.case.suite.missing.clone().into())
    }
}

fn keep_recorded(evals: &mut Vec<Eval<'_>>, run: &Path) -> Result<(), Failure> {
    for eval in evals.iter_mut() {
        eval.trials = Artifacts::trials_in(run, &eval.entry.name);
    }
    for missing in evals.extract_if(.., |eval| eval.trials == 0) {
        console::err(&format!(
            "warning: {} is left out: that run has no trial of it\n",
            report::line(&missing.entry.name)
        ));
    }
    if evals.is_empty() {
        Err(Failure::new(format!("{} has no trial of the selected evals", run.display())))
    } else {
        Ok(())
    }
}
