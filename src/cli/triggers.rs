//! `gateproof triggers`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::progress::Progress;
use super::running::parse_share;
use super::spending::{Spending, announce};
use super::summary::Summary;
use super::{Exit, Failure, console, running};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, count, tidy};
use crate::case::spec::SUITE_FILE;
use crate::case::{Overrides, Suite};
use crate::engine::Options;
use crate::report;
use crate::tools::eval::triggers::{
    Gaps, Query, QueryRunner, TriggerHistory, TriggerRun, load_corpus,
};
use crate::tools::eval::{Artifacts, Conditions, Spender};
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    /// A JSON or YAML list of {query, owner}, with `none` as the owner for no skill
    corpus: PathBuf,
    /// The plugin [default: that of the suite which holds the corpus]
    #[arg(long, value_name = "DIR", help_heading = "What is under test")]
    plugin: Option<PathBuf>,
    /// Only validate the corpus and name the skills that have no query. It costs nothing
    #[arg(long)]
    check: bool,
    /// Exit 1 under this share of positive queries with a skill fired [default: 0.8]
    #[arg(long, value_name = "SHARE", env = "GATEPROOF_MIN_ACTIVATION", value_parser = parse_share, help_heading = "Output")]
    min_activation: Option<f64>,
    /// Exit 1 over this share of `none` queries with a skill fired [default: 0.1]
    #[arg(long, value_name = "SHARE", env = "GATEPROOF_MAX_FALSE_POSITIVE", value_parser = parse_share, help_heading = "Output")]
    max_false_positive: Option<f64>,
    #[command(flatten)]
    spending: Spending,
    #[command(flatten)]
    summary: Summary,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    args.summary.forget_earlier(std::slice::from_ref(&args.corpus))?;
    let beside = args.corpus.parent().unwrap_or(Path::new(""));
    let folder =
        tidy(beside.ancestors().find(|folder| folder.join(SUITE_FILE).is_file()).unwrap_or(beside));
    let no_plugin = || {
        Diagnostic::new("there is no plugin whose skills could fire").help("name it with --plugin")
    };
    if args.plugin.is_none() && !folder.join(SUITE_FILE).is_file() {
        return Err(no_plugin().into());
    }
    let suite = Suite::load(
        &folder,
        &Overrides { plugin: args.plugin.clone(), ..Overrides::default() },
        host,
    )?;
    args.summary.protect(&[suite.inputs(), vec![args.corpus.clone()]].concat())?;
    let plugin = suite.plugin.as_ref().ok_or_else(no_plugin)?;
    let queries = load_corpus(&args.corpus, plugin)?;

    if args.check {
        let gaps = Gaps::of(&queries, plugin);
        args.summary.emit(&gaps, report::triggers::gaps)?;
        return Ok(Exit::red_if(!gaps.conflicting_queries.is_empty()));
    }
    let agent = running::program(AgentKind::default(), &args.spending.agent, host)?;
    let settings = args.spending.settings(&suite.eval, None, host);
    let engine = running::engine(
        Options {
            programs: vec![Arc::clone(&agent)],
            jobs: args.spending.jobs(&suite.eval),
            ..Options::default()
        },
        host,
    )?;
    let spender = Spender::new(Some(&agent), &settings);
    let trials = args.spending.trials(&suite.eval);
    let sessions = queries.len() * trials;
    announce(
        &count(sessions, "trial"),
        (sessions * settings.attempts) as f64 * settings.budget_usd,
        &settings,
    )?;
    let results = args.spending.results(&folder);
    Artifacts::prepare(&results)?;
    let (artifacts, conditions) =
        (Artifacts::new(&results), Conditions::of(Some(plugin), &results, &settings));
    let progress = Progress::new(sessions);
    let runner = QueryRunner {
        engine: &engine,
        spender: &spender,
        suite: &suite,
        plugin,
        run: &artifacts.folder,
        model: OnceLock::new(),
    };
    let mut triggers = runner.run(queries, trials, || progress.finished(None))?;
    triggers.agent_clis = engine.agent_clis();
    drop(progress);
    engine.clear_up();

    let mut history = TriggerHistory::read(&results);
    let appended = history.append(TriggerRun {
        run: artifacts.name(),
        interrupted: engine.interrupt().is_some(),
        conditions: Conditions { model: runner.model.into_inner(), ..conditions },
        cost: triggers.cost,
        queries: triggers.queries.clone(),
        ..TriggerRun::default()
    });
    console::err(&String::from_iter(history.warning().map(|text| format!("warning: {text}\n"))));
    args.summary.emit(&triggers, report::triggers::triggers)?;
    args.summary.aside(&report::triggers::change(&history))?;
    appended?;
    let least = args.min_activation.or(suite.eval.min_activation).unwrap_or(0.8);
    let most = args.max_false_positive.or(suite.eval.max_false_positive).unwrap_or(0.1);
    let is_within = triggers.metrics.activation.is_none_or(|share| share >= least)
        && triggers.metrics.false_positive.is_none_or(|share| share <= most);
    Ok(engine.interrupt().map_or(
        Exit::red_if(!is_within || !triggers.queries.iter().all(Query::is_correct)),
        Exit::Interrupted,
    ))
}
