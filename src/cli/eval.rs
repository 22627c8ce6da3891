//! `gateproof eval`.

use std::path::PathBuf;
use std::time::Instant;

use clap::builder::FalseyValueParser;

use super::output::Output;
use super::progress::Progress;
use super::selection::Selection;
use super::spending::{Spending, announce};
use super::{Exit, Failure, console, overwrite, running, validate};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, count};
use crate::case::source::FoundCase;
use crate::engine::{Engine, Options};
use crate::report;
use crate::report::data::CaseReport;
use crate::tools::eval::{
    Arm, Artifacts, Budget, Conditions, Eval, Evaluator, History, JudgedTrial, Origin, Recorded,
    Rollup, Spender,
};
use crate::workspace::{Host, shell_word};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    spending: Spending,
    /// The model that judges rubrics [default: claude-haiku-4-5]
    #[arg(long, value_name = "MODEL", env = "GATEPROOF_JUDGE_MODEL", help_heading = "Judging")]
    judge_model: Option<String>,
    /// Skip the judge for a trial that has already failed another assertion
    #[arg(long, env = "GATEPROOF_FAST", value_parser = FalseyValueParser::new(), help_heading = "Judging")]
    fast: bool,
    /// Grade an earlier run's trials again, without running the agent
    #[arg(long, value_name = "latest|DIR", help_heading = "Judging")]
    rejudge: Option<PathBuf>,
    /// Print the judge's verdicts on N trials beside the agent's results
    #[arg(long, value_name = "N", help_heading = "Judging")]
    sample: Option<usize>,
    /// Only print the judge's verdicts on 10 trials of an earlier run, or on --sample trials. It costs nothing
    #[arg(long, value_name = "latest|DIR", conflicts_with_all = ["rejudge", "json", "junit", "markdown", "html", "baseline"], help_heading = "Judging")]
    audit: Option<PathBuf>,
    /// Also play each eval without the plugin, and show the difference that the plugin makes
    #[arg(long, help_heading = "Spending")]
    without_plugin: bool,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    args.output.forget_earlier(&[])?;
    let (started, entries, baseline) =
        (Instant::now(), args.selection.entries(host)?, args.output.baseline()?);
    args.output.protect(&overwrite::inputs_of(&entries))?;
    // Nothing is spent on a suite that does not compile.
    validate::compile_all(&entries)?;
    let mut evals = evals_of(&entries, args)?;
    let suite = std::sync::Arc::clone(&evals[0].case.suite);
    let results = args.spending.results(&suite.folder);
    let find = |name: &PathBuf| Recorded::find(&results, name);
    if let Some(name) = &args.audit {
        return audit(&find(name)?, &evals, args.sample.unwrap_or(10));
    }
    let (rejudge, mut warnings) = (args.rejudge.as_ref().map(find).transpose()?, Vec::new());
    if let Some(run) = &rejudge {
        warnings = keep_recorded(&mut evals, run)?;
    }
    let can_spend = rejudge.is_none() || evals.iter().any(Eval::has_rubric);
    let programs = can_spend
        .then(|| running::program(AgentKind::default(), &args.spending.agent, host))
        .transpose()?
        .into_iter()
        .collect();
    let options = Options { jobs: args.spending.jobs(&suite.eval), programs, ..Options::default() };
    let settings = args.spending.settings(&suite.eval, args.judge_model.as_deref(), host);
    let engine = Engine::start(options, host)?;
    let spender = Spender::new(engine.options.program_of(AgentKind::default()), &settings);
    let artifacts = Artifacts::new(&results);
    let evaluator = Evaluator {
        engine: &engine,
        spender: &spender,
        artifacts: &artifacts,
        rejudge,
        is_fast: args.fast,
    };
    let trials = evals.iter().map(|eval| eval.trials + eval.trials_without).sum();
    announce(
        &format!("{} in {}", count(evals.len(), "eval"), count(trials, "trial")),
        evaluator.ceiling(&evals),
        &settings,
    )?;
    Artifacts::prepare(&results)?;
    let today = Conditions::of(suite.plugin.as_deref(), &results, &settings);
    let origin = evaluator
        .rejudge
        .as_ref()
        .map_or_else(|| origin_of(&evals, &today), |run| run.origin.clone());
    if let Some(run) = &evaluator.rejudge {
        console::err(&format!("The trials are those of {}.\n", report::line(&run.name())));
        if origin.conditions.plugin_hash.is_some()
            && origin.conditions.plugin_hash != today.plugin_hash
        {
            warnings.push(
                "the plugin has changed since these trials, which say nothing of today's".into(),
            );
        }
    }
    artifacts.keep_origin(&origin).map_err(|error| Failure::cannot("write to", &results, error))?;

    let progress = Progress::new(trials);
    let outcomes = evaluator.run(&evals, || progress.finished(None));
    drop(progress);
    let outcomes = outcomes.or_else(|problem| {
        if engine.interrupt().is_some() { Ok(Vec::new()) } else { Err(problem) }
    })?;
    let flags = rerun_flags(args, evaluator.rejudge.as_ref());
    // An interrupt can only take the last evals away, so the two lists stay in step.
    let cases = evals.iter().zip(&outcomes).map(|(eval, outcome)| CaseReport {
        trials: outcome.trials.clone(),
        ..report::build::of_case(eval.entry, &outcome.result, &flags)
    });
    let mut report = running::conclude(&engine, cases.collect(), started);
    let mut rollup = Rollup::of(&outcomes, origin.conditions);
    (rollup.run, rollup.interrupted) = (artifacts.name(), report.interrupted.is_some());
    rollup.rejudged_from = evaluator.rejudge.as_ref().map(Recorded::name);
    rollup.rejudged = rollup.rejudged_from.is_some();
    (rollup.judge_model, rollup.judge_endpoint_hash) =
        (settings.judge_model.clone(), today.endpoint_hash);
    rollup.cost = spender.spent();
    let mut history = History::read(&results);
    report.warnings.extend(warnings.into_iter().chain(history.warning()));
    let appended = history.append(rollup).map_err(Failure::from);
    args.output.emit(&mut report, baseline.as_ref(), false, host)?;
    args.output.aside(
        &(report::eval::rollup(&history)
            + &report::eval::sample(JudgedTrial::all_of(&outcomes), args.sample.unwrap_or(0))),
    )?;
    console::err(&format!(
        "The trials are kept in {}.\n",
        report::line(&artifacts.folder.display().to_string())
    ));
    appended.map(|()| Exit::of(&report))
}

fn audit(run: &Recorded, evals: &[Eval<'_>], most: usize) -> Result<Exit, Failure> {
    let trials = JudgedTrial::all_in(run, |name| evals.iter().any(|eval| eval.entry.name == name));
    let text = report::eval::sample(trials, most);
    if text.is_empty() {
        return Err(Failure::new(format!(
            "{} has no judged trial of the selected evals",
            run.folder.display()
        )));
    }
    console::out(&format!("The trials are those of {}.\n{text}", report::line(&run.name())))
        .map(|()| Exit::Success)
}

fn origin_of(evals: &[Eval<'_>], conditions: &Conditions) -> Origin {
    let prompts = evals.iter().map(|eval| (eval.entry.name.clone(), eval.prompt().to_owned()));
    Origin { conditions: conditions.clone(), prompts: prompts.collect() }
}

fn rerun_flags(args: &Args, rejudge: Option<&Recorded>) -> Vec<String> {
    let own = [
        ("judge-model", args.judge_model.clone()),
        ("rejudge", rejudge.map(|run| run.folder.display().to_string())),
    ];
    let given = args.spending.flags().into_iter().chain(own);
    let spelt = given.filter_map(|(name, value)| Some(format!("--{name} {}", shell_word(&value?))));
    args.selection.target.overrides().flags().into_iter().chain(spelt).collect()
}

/// The evals among `entries`. There is at least one, and they are of one suite.
fn evals_of<'a>(entries: &'a [FoundCase], args: &Args) -> Result<Vec<Eval<'a>>, Failure> {
    let eval = |entry: &'a FoundCase| {
        let case = entry.compile().ok()?;
        let (own, written) = (&case.eval()?.1.grading, &case.suite.eval);
        let trials = own
            .trials
            .filter(|_| args.spending.trials.is_none())
            .unwrap_or_else(|| args.spending.trials(written));
        Some(Eval {
            entry,
            trials,
            trials_without: if args.without_plugin { trials } else { 0 },
            budget_usd: args.spending.budget(own.budget_usd.or(written.budget)),
            budget: Budget::new(own.total_budget_usd),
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
    if args.without_plugin && first.case.suite.plugin.is_none() {
        let problem = Diagnostic::new("the suite has no plugin to leave out");
        return Err(problem.help("name it in gateproof.yaml, or with --plugin").into());
    }
    first.case.suite.require_programs()?;
    Ok(evals)
}

/// Leaves the evals that `run` has trials of, and gives warnings about those that do not fit it.
fn keep_recorded(evals: &mut Vec<Eval<'_>>, run: &Recorded) -> Result<Vec<String>, Failure> {
    let mut warnings = Vec::new();
    for eval in evals.iter_mut() {
        let name = &eval.entry.name;
        eval.trials = run.trials_of(name, Arm::WithPlugin);
        if eval.trials_without > 0 {
            eval.trials_without = run.trials_of(name, Arm::WithoutPlugin);
        }
        warnings.extend(match run.origin.prompts.get(name) {
            _ if eval.trials == 0 => {
                Some(format!("{name} is left out: that run has no trial of it"))
            }
            Some(prompt) if prompt == eval.prompt() => None,
            Some(_) => Some(format!(
                "{name}: its prompt has changed since that run, whose trials answer the old one"
            )),
            None => {
                Some(format!("{name}: that run did not keep its prompt, which may have changed"))
            }
        });
    }
    evals.retain(|eval| eval.trials > 0);
    if evals.is_empty() {
        return Err(Failure::new(format!(
            "{} has no trial of the selected evals",
            run.folder.display()
        )));
    }
    Ok(warnings)
}
