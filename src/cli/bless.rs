//! `gateproof bless`.

use std::path::PathBuf;
use std::time::Instant;

use super::engine::{self, Jobs};
use super::progress::Progress;
use super::selection::Selection;
use super::{Exit, Failure, console};
use crate::bless::{Blessing, Ownership, blessing};
use crate::diagnostic::count;
use crate::machine::Host;
use crate::outcome::CaseReport;
use crate::report;
use crate::run::{Options, Runner};
use crate::source::{self, Entry};
use crate::study::Study;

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
    /// Also accept a count of 0, an empty output, an unfixed or emptied file, and the end of an xfail by silence
    #[arg(long, help_heading = "Blessing")]
    allow_blind: bool,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    // A case that is not selected may share a file with one that is.
    let suites: Vec<_> =
        source::suites(&entries).iter().map(|suite| suite.folder.clone()).collect();
    let (others, _) =
        source::find(&suites, &args.selection.target.overrides(), host).unwrap_or_default();
    let ownership = Ownership::among(entries.iter().chain(&others));
    let supervisor = engine::supervisor()?;
    let agent = args.agent.as_ref().map(|path| engine::agent(path, host)).transpose()?;
    let options = Options { jobs: args.jobs.jobs, agent, ..Options::default() };
    let runner = Runner::new(&options, &supervisor, host)?;
    let progress = Progress::new(entries.len());
    let results = runner.each(&entries, |entry| {
        let blessed = bless(Study::once(&runner), entry, &ownership, args);
        progress.finished(blessed.as_ref().map(|(report, _)| report));
        blessed
    })?;
    drop(progress);

    let (cases, blessings): (Vec<_>, Vec<_>) = results.into_iter().flatten().unzip();
    let report = engine::conclude(&runner, cases, Instant::now());
    let rewrites: Vec<_> = blessings.iter().flat_map(|blessing| &blessing.rewrites).collect();
    console::out(
        &rewrites
            .iter()
            .map(|rewrite| report::diff_block(&rewrite.diff()) + "\n")
            .collect::<String>(),
    )?;
    console::err(
        &(report::invalid_cases(&report)
            + &report::warnings(blessings.iter().flat_map(|blessing| &blessing.refusals))),
    );
    let red: Vec<_> = report
        .cases
        .iter()
        .filter(|case| case.status.is_red())
        .map(|case| report::line(&case.name))
        .collect();
    let left = if red.is_empty() {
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

/// Blesses one case, and says how it stands afterwards. An eval is left out.
fn bless(
    study: Study<'_>,
    entry: &Entry,
    ownership: &Ownership,
    args: &Args,
) -> Option<(CaseReport, Blessing)> {
    let mut result = study.case(entry)?;
    let mut blessing = match &result.results {
        Ok(results) => blessing(entry, results, ownership, args.allow_blind),
        Err(_) => Blessing::default(),
    };
    if !args.dry_run && !blessing.rewrites.is_empty() {
        blessing.rewrites.retain(|rewrite| {
            rewrite.apply().map_err(|refusal| blessing.refusals.push(refusal)).is_ok()
        });
        // Whether it passes now is found out, not assumed.
        result = study.case(entry)?;
        // A claim such as `exact` may have failed only because of an output beside it.
        if !result.status().is_red() {
            blessing.refusals.clear();
        }
    }
    Some((report::build::of_case(entry, &result, &[]), blessing))
}
