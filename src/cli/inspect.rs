//! `gateproof inspect`.

use std::path::{Path, PathBuf};

use super::authoring::{load_suite, suite_folder, with_drafter};
use super::copying::gather;
use super::selection::Target;
use super::{Exit, Failure, console};
use crate::base::diagnostic::{Label, count, tidy};
use crate::case::source::{CaseSource, Directory};
use crate::case::spec::CASE_FILE;
use crate::gate::Tally;
use crate::report;
use crate::tools::bless::Preview;
use crate::workspace::{Fixture, Host, RelPath};

#[derive(clap::Args)]
pub struct Args {
    /// The file to check. If it is in a case, it is checked among that case's files
    file: PathBuf,
    /// Other files that it needs, such as the tool's config
    #[arg(value_name = "FILE")]
    others: Vec<PathBuf>,
    #[command(flatten)]
    target: Target,
    /// Further arguments for the check
    #[arg(last = true)]
    args: Vec<String>,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let file = tidy(&args.file);
    let suite = load_suite(
        &suite_folder(file.parent().unwrap_or(Path::new("")), host),
        &args.target.overrides(),
        host,
    )?;
    let (fixture, path) = project_around(&file, &args.others)?;
    let preview = with_drafter(Path::new(""), &fixture, &suite, (host, None), |drafter| {
        Ok(drafter.check(&path, &args.args))
    })?;
    let report = report::build::of_case(&preview.entry, &preview.result, &[]);
    console::out(&(report::commands(&report, true) + &findings(&preview)))?;
    let failing = report.doubts.iter().filter(|doubt| doubt.fails).map(ToString::to_string);
    let attempts =
        preview.seen().ok().and_then(|seen| seen.attempts.as_ref()).into_iter().flatten();
    let refused = attempts.map(|attempt| format!("the gate tried to {attempt}, which was refused"));
    let warnings: Vec<_> = report.warnings.iter().cloned().chain(failing).chain(refused).collect();
    for warning in &warnings {
        console::warn(warning);
    }
    match preview.seen() {
        Ok(_) => Ok(Exit::red_if(!warnings.is_empty())),
        Err(problems) if preview.result.results.is_err() => Err(problems.into()),
        Err(mut problems) => {
            // The output has just been shown in full.
            for problem in &mut problems {
                problem.notes.retain(|note| note.label != Some(Label::Output));
            }
            console::err(&report::diagnostics(&problems));
            Ok(Exit::Red)
        }
    }
}

/// The files among which `file` is checked, and its path there.
fn project_around(file: &Path, others: &[PathBuf]) -> Result<(Fixture, RelPath), Failure> {
    if others.is_empty()
        && let Some(case) = file.ancestors().find(|folder| folder.join(CASE_FILE).is_file())
        && let Some(below) = file.strip_prefix(case).ok().and_then(Path::to_str)
        && let Ok(path) = RelPath::parse(&format!("./{below}"))
    {
        let fixture = Directory(tidy(case)).fixture(&[]);
        return Ok((fixture.map_err(|error| Failure::new(error.to_string()))?, path));
    }
    let (fixture, mut paths) = gather(&[&[file.to_owned()], others].concat())?;
    Ok((fixture, paths.swap_remove(0)))
}

fn findings(preview: &Preview) -> String {
    let Some(findings) = preview.seen().ok().and_then(|seen| seen.findings.as_ref()) else {
        return String::new();
    };
    let (failing, reporting) = (findings.count(Tally::Failing), findings.count(Tally::Reporting));
    let list: String = findings
        .list
        .iter()
        .map(|finding| format!("  - {}\n", report::line(&finding.to_string())))
        .collect();
    format!(
        "\nRead as {}, {failing} failing and {reporting} reporting:\n{list}",
        count(findings.list.len(), "finding")
    )
}
