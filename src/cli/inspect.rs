//! `gateproof inspect`.

use std::path::{Path, PathBuf};

use super::authoring::{copy_in, load_suite, suite_folder, with_drafter};
use super::selection::Target;
use super::{Exit, Failure, console};
use crate::bless::Looked;
use crate::diagnostic::{Label, count};
use crate::machine::{Host, RelPath};
use crate::outcome::Tally;
use crate::plan::{CASE_FILE, tidy};
use crate::report;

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
    let scratch = tempfile::tempdir_in(host.temp_dir())
        .map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))?;
    let case = file
        .ancestors()
        .find(|folder| folder.join(CASE_FILE).is_file())
        .filter(|_| args.others.is_empty());
    let in_case = case.and_then(|folder| {
        Some((
            tidy(folder),
            RelPath::parse(&format!("./{}", file.strip_prefix(folder).ok()?.to_str()?)).ok()?,
        ))
    });
    let (folder, path) = match in_case {
        Some(found) => found,
        None => (
            scratch.path().to_owned(),
            copy_in(&[std::slice::from_ref(&file), &args.others].concat(), scratch.path())?
                .swap_remove(0),
        ),
    };
    let looked =
        with_drafter(&folder, &suite, host, |drafter| Ok(drafter.check(&path, &args.args)))?;
    console::out(&(report::commands(&looked.0.report, true) + &findings(&looked)))?;
    console::err(
        &looked
            .0
            .report
            .warnings
            .iter()
            .map(|warning| format!("warning: {}\n", report::line(warning)))
            .collect::<String>(),
    );
    match looked.seen() {
        Ok(_) => Ok(Exit::red_if(!looked.0.report.warnings.is_empty())),
        Err(problems) if looked.0.record.is_none() => Err(problems.into()),
        Err(mut problems) => {
            // The output has just been shown in full.
            problems
                .iter_mut()
                .for_each(|problem| problem.notes.retain(|note| note.label != Some(Label::Output)));
            console::err(&report::diagnostics(&problems));
            Ok(Exit::Red)
        }
    }
}

fn findings(looked: &Looked) -> String {
    let Some(findings) = looked.seen().ok().and_then(|seen| seen.findings.as_ref()) else {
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
