//! `gateproof audit`.

use std::collections::HashMap;
use std::time::Instant;

use super::progress::Progress;
use super::running::{Jobs, parse_share};
use super::selection::Selection;
use super::summary::Summary;
use super::{Exit, Failure, console, overwrite, running};
use crate::base::diagnostic::Diagnostic;
use crate::case::source;
use crate::case::source::FoundCase;
use crate::engine::Reruns;
use crate::report;
use crate::report::data::Report;
use crate::tools::audit;
use crate::tools::audit::Audit;
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    jobs: Jobs,
    /// Exit 1 under this score, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = "Output")]
    min_score: Option<f64>,
    /// Exit 1 unless each rule reports something in one case and nothing in another
    #[arg(long, help_heading = "Output")]
    all_rules: bool,
    #[command(flatten)]
    summary: Summary,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    args.summary.forget_earlier(&[])?;
    let mut entries = args.selection.entries(host)?;
    args.summary.protect(&overwrite::inputs_of(&entries))?;
    // An agent's session is not sabotaged, so there is no reason to need an agent.
    entries.retain(|entry| !entry.needs_agent());
    if entries.is_empty() {
        return Err(Failure::new(
            "there is no case to audit: those with an `agent` block are left out",
        ));
    }

    if let Some(suite) = source::suites(&entries)
        .iter()
        .find(|suite| args.all_rules && suite.profile.is_some() && suite.rule_listing().is_none())
    {
        let problem = Diagnostic::new(format!(
            "the target of {} cannot list its rules",
            suite.folder.display()
        ));
        return Err(problem
            .help("name a `ruleset`, give the profile `rules`, or leave --all-rules out")
            .into());
    }
    let engine = running::engine(args.jobs.options(), host)?;
    let progress = Progress::new(entries.len());
    let flags = args.selection.target.overrides().flags();
    let names: HashMap<_, _> =
        entries.iter().map(FoundCase::id).zip(source::short_names(&entries)).collect();
    let results = engine.run_all(&entries, Reruns::default(), |index, result| {
        let entry = &entries[index];
        let (result, name) = (result?, &names[&entry.id()]);
        let report = report::build::of_case(entry, &result, &flags);
        progress.finished(Some(&report));
        let green = result.results.ok().filter(|results| !results.status().is_red());
        Some((green.map(|results| audit::of_case(name, &results)), report))
    })?;
    drop(progress);
    let listings = engine.each(&source::suites(&entries), |suite| {
        Some((suite.profile.as_ref()?.name.clone(), engine.rule_names(suite)?))
    })?;
    let mut listed = Vec::new();
    for (target, rules) in listings.into_iter().flatten() {
        match rules {
            Ok(rules) => listed.push((target, rules)),
            Err(fault) if args.all_rules => {
                return Err(Failure::new(format!(
                    "the rules of {target} cannot be listed: {fault}"
                )));
            }
            Err(fault) => {
                console::warn(&format!("the rules of {target} cannot be listed: {fault}"))
            }
        }
    }
    let (audits, cases): (Vec<_>, Vec<_>) = results.into_iter().flatten().unzip();
    let run = running::conclude(&engine, cases, Instant::now());
    if Exit::of(&run) != Exit::Success {
        return Ok(refuse(&run));
    }
    if args.all_rules && listed.iter().all(|(_, rules)| rules.is_empty()) {
        return Err(Failure::new("no rule is listed, so --all-rules would prove nothing"));
    }
    let audit = Audit::of(audits.into_iter().flatten().collect(), listed);
    args.summary.emit(&audit, report::audit)?;
    let is_incomplete = args.all_rules && audit.untested().next().is_some();
    if is_incomplete {
        console::err(&report::untested_rules(&audit));
    }
    let is_weak = args.min_score.is_some_and(|least| audit.score.is_none_or(|score| score < least));
    Ok(Exit::red_if(is_incomplete || is_weak))
}

/// A red case is red whatever is sabotaged, and would flatter the score.
fn refuse(run: &Report) -> Exit {
    console::err(&format!(
        "{}{}Only a green run can be audited.\n",
        report::invalid_cases(run),
        report::failures(run)
    ));
    Exit::of(run)
}
