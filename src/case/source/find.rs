//! The cases that some paths hold, each with its loaded suite.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::stray::Stray;
use super::{Directory, FoundCase, discover};
use crate::base::diagnostic::{Diagnostic, Label, suggestion, tidy};
use crate::base::yaml;
use crate::case::spec::CASE_FILE;
use crate::case::{Overrides, Suite, SuiteResult};
use crate::checks::Doubt;
use crate::workspace::Host;

/// Finds the cases at or below `paths` and loads their suites. They are sorted by suite and name.
pub fn find(
    paths: &[PathBuf],
    overrides: &Overrides,
    host: &Host,
) -> Result<(Vec<FoundCase>, Vec<Doubt>), Diagnostic> {
    let mut suites: HashMap<PathBuf, (Arc<str>, Arc<Path>, SuiteResult)> = HashMap::new();
    let (mut entries, mut doubts) = (Vec::new(), Vec::new());
    for found in discover::cases(paths, &host.cwd)? {
        let known = suites.entry(found.suite.real).or_insert_with_key(|root| {
            let suite =
                Suite::load(&found.suite.shown, overrides, host).map(Arc::new).map_err(Arc::from);
            let written = suite.as_ref().ok().and_then(|suite| suite.name.as_deref());
            (
                written.unwrap_or(&root.file_name().unwrap_or_default().to_string_lossy()).into(),
                root.as_path().into(),
                suite,
            )
        });
        let (suite_name, suite_root, suite) = known.clone();
        let is_strict = suite.as_ref().is_ok_and(|suite| suite.is_strict);
        let has_agents = suite.as_ref().is_ok_and(|suite| !suite.agents.is_default());
        let entry = |source| FoundCase {
            suite_name,
            suite_root,
            name: found.name,
            agent: None,
            source,
            suite,
        };
        match found.stray {
            None => {
                let whole = entry(Arc::new(Directory(found.folder)));
                let text = yaml::read_source(&whole.file()).ok();
                // Most files name no agent, and their rows need not be read for it.
                let has_agents =
                    has_agents || text.as_ref().is_some_and(|text| text.text().contains("agents"));
                let cases = text
                    .and_then(|text| whole.rows_and_doubts_in(&text, &mut doubts))
                    .unwrap_or_else(|| vec![whole]);
                let cases = only_rows(cases, &found.rows)?;
                if has_agents {
                    entries
                        .par_extend(cases.into_par_iter().flat_map_iter(FoundCase::for_each_agent));
                } else {
                    entries.extend(cases);
                }
            }
            Some(doubt) if is_strict => {
                let (file, problems) = (found.folder.clone(), vec![doubt.diagnostic(None)]);
                entries.push(entry(Arc::new(Stray { folder: found.folder, file, problems })));
            }
            Some(doubt) => doubts.push(doubt),
        }
    }
    if entries.is_empty() {
        let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        let mut none = Diagnostic::new(format!("no case was found in {}", paths.join(", ")));
        none.notes.extend(doubts.into_iter().map(|doubt| Label::Note.note(doubt.message)));
        return Err(none.help(
            "a case is a directory with an expect.yaml; `gateproof init` makes a first one",
        ));
    }
    entries
        .sort_by(|a, b| (&a.suite_name, &a.name, a.agent).cmp(&(&b.suite_name, &b.name, b.agent)));
    match entries.array_windows().find(|[a, b]| {
        (&a.suite_name, &a.name) == (&b.suite_name, &b.name)
            && (a.agent == b.agent || a.suite_root != b.suite_root)
    }) {
        None => Ok((entries, doubts)),
        Some([a, b]) => {
            let message = format!(
                "{} and {} are both `{}` in a suite called `{}`",
                a.folder().display(),
                b.folder().display(),
                a.name,
                a.suite_name
            );
            Err(Diagnostic::new(message)
                .help("give one of the suites a `name` in its gateproof.yaml"))
        }
    }
}

/// Each case's name, with its suite's if there are several.
pub fn short_names(entries: &[FoundCase]) -> Vec<String> {
    let has_many_suites = entries.array_windows().any(|[a, b]| a.suite_name != b.suite_name);
    entries.iter().map(|entry| if has_many_suites { entry.id() } else { entry.label() }).collect()
}

/// The suites of sorted `entries` that could be loaded, each once.
pub fn suites(entries: &[FoundCase]) -> Vec<&Arc<Suite>> {
    entries
        .chunk_by(|a, b| a.suite_root == b.suite_root)
        .filter_map(|cases| cases[0].suite.as_ref().ok())
        .collect()
}

/// The rows that were named on the command line, or all if none was. A broken table stays.
fn only_rows(mut cases: Vec<FoundCase>, wanted: &[String]) -> Result<Vec<FoundCase>, Diagnostic> {
    if wanted.is_empty() || cases[0].source.row().is_none() && cases[0].compile().is_err() {
        return Ok(cases);
    }
    let names: Vec<_> = cases.iter().filter_map(|case| Some(case.source.row()?.name)).collect();
    // A name also stands for the rows below it, such as those of one test file.
    let exact = HashSet::<_>::from_iter(names.iter().map(String::as_str));
    let selects = |given: &str, name: &str| {
        name == given || (!exact.contains(given) && Path::new(name).starts_with(given))
    };
    if let Some(unknown) =
        wanted.iter().find(|given| !names.iter().any(|name| selects(given, name)))
    {
        let message = format!(
            "{} has no row `{unknown}`",
            tidy(&cases[0].folder().join(CASE_FILE)).display()
        );
        return Err(
            Diagnostic::new(message).help(suggestion(unknown, names.iter().map(String::as_str)))
        );
    }
    cases.retain(|case| {
        case.source.row().is_some_and(|row| wanted.iter().any(|given| selects(given, &row.name)))
    });
    Ok(cases)
}
