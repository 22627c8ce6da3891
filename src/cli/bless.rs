//! `gateproof bless`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use parking_lot::Mutex;

use super::progress::Progress;
use super::running::Jobs;
use super::selection::Selection;
use super::{Exit, Failure, console, running};
use crate::agents::AgentKind;
use crate::base::diagnostic::count;
use crate::case::source;
use crate::engine::{Engine, Options, Reruns, Results};
use crate::report;
use crate::report::data::CaseReport;
use crate::tools::bless::{Allowances, Blessing, Cure, Ownership, PlannedEdits};
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The Claude Code program, for cases with an `agent` script
    #[arg(long, value_name = "PATH", help_heading = "What is under test")]
    agent: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    /// Show the diff, and write nothing
    #[arg(long, help_heading = "Blessing")]
    dry_run: bool,
    /// Also accept changes that look like a broken gate, such as no findings at all or a fix that does nothing
    #[arg(long, help_heading = "Blessing")]
    allow_blind: bool,
    /// Also accept a finding's new wording
    #[arg(long, help_heading = "Blessing")]
    messages: bool,
    /// Also add new findings to `report`, and drop those that are gone
    #[arg(long, help_heading = "Blessing")]
    findings: bool,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    // A case that is not selected may share a file with one that is.
    let suites: Vec<_> =
        source::suites(&entries).iter().map(|suite| suite.folder.clone()).collect();
    let (others, _) =
        source::find(&suites, &args.selection.target.overrides(), host).unwrap_or_default();
    let ownership = Ownership::among(entries.iter().chain(&others));

    let agent = args
        .agent
        .as_ref()
        .map(|path| running::program(AgentKind::default(), path, host))
        .transpose()?;
    let options = Options { programs: Vec::from_iter(agent), ..args.jobs.options() };
    let engine = running::engine(options, host)?;
    let allowances =
        Allowances { blind: args.allow_blind, messages: args.messages, findings: args.findings };
    let (progress, cures) = (Progress::new(entries.len()), Mutex::new(HashSet::new()));
    let observed = engine.run_all(&entries, Reruns::default(), |index, result| {
        let entry = &entries[index];
        let seen = result.map(|result| {
            let results = result.results.as_ref();
            cures.lock().extend(results.into_iter().flat_map(Cure::all_in));
            // A case has one expectation for all its agents, and takes it from the first.
            let is_first = |results: &&Results| {
                results.case.agents.first().is_none_or(|first| *first == results.case.agent)
            };
            let edits = results
                .ok()
                .filter(is_first)
                .map(|results| PlannedEdits::of(entry, results, &ownership, allowances));
            (report::build::of_case(entry, &result, &[]), (entry, edits.unwrap_or_default()))
        });
        progress.finished(seen.as_ref().map(|(report, _)| report));
        seen
    })?;
    drop(progress);
    let not_run = entries.len() - observed.len();
    let (mut cases, mut edits): (Vec<_>, Vec<_>) = observed.into_iter().flatten().unzip();
    let cures = cures.into_inner();
    for (_, own) in &mut edits {
        own.keep_needed_xfails(&cures);
    }
    let run = Vec::from_iter(edits.iter().map(|(entry, _)| *entry));
    let mut blessing = Blessing::of(edits.into_iter());
    if !args.dry_run {
        blessing.apply();
        // What was written holds for each of a case's agents.
        let blessed = HashSet::<_>::from_iter(blessing.cases().map(|case| run[case].path()));
        let due = run.iter().enumerate().filter(|(_, entry)| blessed.contains(&entry.path()));
        for (case, report) in
            run_again(&due.map(|(case, entry)| (entry.id(), case)).collect(), args, &engine, host)?
        {
            cases[case] = report;
        }
        blessing.refusals.retain(|(case, _)| cases[*case].status.is_red());
    }
    let report = running::conclude(&engine, cases, Instant::now());
    let rewrites: Vec<_> = blessing.rewrites.iter().map(|(rewrite, _)| rewrite).collect();
    console::out(
        &rewrites
            .iter()
            .map(|rewrite| report::diff_block(&rewrite.diff()) + "\n")
            .collect::<String>(),
    )?;
    console::err(
        &(report::invalid_cases(&report)
            + &report::warnings(blessing.refusals.iter().map(|(_, refusal)| refusal))),
    );
    let red: Vec<_> = report
        .cases
        .iter()
        .filter(|case| case.status.is_red())
        .map(|case| report::line(&case.name))
        .collect();
    let left = if report.interrupted.is_some() {
        let names = Vec::from_iter(blessing.cases().map(|case| report::line(&run[case].name)));
        let blessed = if names.is_empty() { "no case".to_owned() } else { names.join(", ") };
        format!("interrupted, with {} not run; blessed: {blessed}", count(not_run, "case"))
    } else if red.is_empty() {
        "nothing is left failing".to_owned()
    } else {
        format!("failing: {}", red.join(", "))
    };
    console::out(&format!(
        "{} {}; {left}\n",
        if args.dry_run { "would rewrite" } else { "rewrote" },
        count(rewrites.len(), "file")
    ))?;
    Ok(Exit::of(&report))
}

/// Reads and runs again the cases whose ids are in `blessed`, and returns each with its index.
fn run_again(
    blessed: &HashMap<String, usize>,
    args: &Args,
    engine: &Engine,
    host: &Host,
) -> Result<Vec<(usize, CaseReport)>, Failure> {
    if blessed.is_empty() {
        return Ok(Vec::new());
    }
    let mut entries = args.selection.entries(host)?;
    entries.retain(|entry| blessed.contains_key(&entry.id()));
    let reports = engine.run_all(&entries, Reruns::default(), |index, result| {
        let entry = &entries[index];
        Some((blessed[&entry.id()], report::build::of_case(entry, &result?, &[])))
    })?;
    Ok(reports.into_iter().flatten().collect())
}
