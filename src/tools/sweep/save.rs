//! Writes a fault down as an ordinary case, which is green until the fault is mended.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::breach::{Broken, CRASH};
use super::plan::{Keys, Plan};
use super::shrink::selection;
use super::summary::{Fault, Sample};
use super::{Arc, DoubtKind, Suite, breach, corpus, plan};
use crate::base::diagnostic::{Diagnostic, clip, tidy};
use crate::base::yaml::{Draft, read_source};
use crate::case::Derivation;
use crate::case::source::{FoundCase, InMemory};
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::checks::{BlockId, Extent, Surface};
use crate::engine::{Engine, Reruns};
use crate::workspace::Fixture;

/// Sets the fault's `saved`, and says whether the case is new. It starts with `heading`, and is green in `suite`.
pub fn save(
    engine: &Engine,
    plan: &Plan,
    fault: &mut Fault,
    (into, suite): (&Path, &Arc<Suite>),
    heading: &str,
) -> Result<bool, Diagnostic> {
    let mark = mark_of(fault);
    let tag = format!("sweep-{mark}");
    let known = case_with(&tag, into).or_else(|| case_with(&tag, &suite.folder));
    let is_new = known.is_none();
    let folder = known.unwrap_or_else(|| into.join(folder_name(fault, &mark)));
    if is_new {
        let mut fixture = plan.with.clone();
        let Sample { file, text, .. } = &fault.sample;
        // This gives it its mode. If the corpus has lost the file, the text is enough.
        drop(fixture.add(&file.path, &file.place));
        fixture.make_writable(&file.path);
        fixture.put(&file.path, text);
        let mut keys = document(engine, (plan, suite), fault, &fixture, &tag)?;
        // On disk, a file with one of our own names would be read as a case or a suite.
        if [CASE_FILE, SUITE_FILE].iter().any(|name| file.path.as_path().ends_with(name)) {
            fixture.remove(&file.path);
            let inline = Draft::map([(&file.path, Draft::Passage(fault.shrunk.clone()))]);
            keys.insert(keys.len() - 1, ("project", inline));
        }
        let document = Draft::map(keys);
        require_green(engine, suite, &document, &fixture, fault)?;
        write(&folder, &fixture, &(heading.to_owned() + &document.to_yaml()))?;
    }
    fault.saved = Some(tidy(&folder).display().to_string());
    Ok(is_new)
}

/// The same for the same bug, whichever file showed it.
fn mark_of(fault: &Fault) -> String {
    let breach = &fault.sample.breach;
    let variation = breach.variation.map(|variation| variation.to_string()).unwrap_or_default();
    let parts = [fault.law, &breach.cause, &variation]
        .into_iter()
        .chain(fault.rules.iter().map(String::as_str));
    let digest = Sha256::digest(Vec::from_iter(parts).join("\n"));
    format!(
        "{:08x}",
        digest.iter().take(4).fold(0, |number, byte| (number << 8) | u32::from(*byte))
    )
}

/// The case may have been moved or renamed since it was saved.
fn case_with(tag: &str, folder: &Path) -> Option<PathBuf> {
    let files = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_name() == CASE_FILE);
    let mut tagged = files
        .filter(|file| read_source(file.path()).is_ok_and(|source| source.text().contains(tag)));
    Some(tagged.next()?.path().parent()?.to_owned())
}

fn folder_name(fault: &Fault, mark: &str) -> String {
    let parts =
        [fault.law].into_iter().chain(fault.rules.iter().take(2).map(String::as_str)).chain([mark]);
    let words = parts
        .flat_map(|part| part.split(|letter: char| !letter.is_ascii_alphanumeric()))
        .filter(|word| !word.is_empty());
    Vec::from_iter(words.map(|word| word[..word.len().min(30)].to_lowercase())).join("-")
}

/// The case is run once, so that its xfails name all that is broken on the small file.
fn document(
    engine: &Engine,
    (plan, suite): (&Plan, &Arc<Suite>),
    fault: &Fault,
    fixture: &Fixture,
    tag: &str,
) -> Result<Keys, Diagnostic> {
    let Sample { file, breach, .. } = &fault.sample;
    let mut blocks = blocks(plan, fault);
    let compiled = |suite, blocks: &[(Surface, Keys)]| {
        let document = Draft::map([("stages", plan::stages(&file.path, blocks.to_vec()))]);
        entry_of(suite, document, fixture).compile().ok()
    };
    let case = compiled(&plan.suite, &blocks);
    let steps = Vec::from_iter(breach.variation.map(Derivation::Varied));
    let not_again = || {
        Diagnostic::new(format!(
            "the `{}` fault on {} is not saved, since it did not happen again",
            fault.law, fault.from
        ))
    };
    let (case, trial) =
        case.and_then(|case| engine.execute_derived(&case, &steps)).ok_or_else(not_again)?;
    let broken = breach::read(&case, &trial)?.map(|reading| reading.broken).unwrap_or_default();
    if broken.iter().all(|broken| broken.breach != *breach) {
        return Err(not_again());
    }

    // No block after a crash was reached.
    blocks.truncate(trial.blocks.len() + 1);
    for (index, (_, keys)) in blocks.iter_mut().enumerate() {
        let own = Vec::from_iter(broken.iter().filter(|broken| {
            broken.block == BlockId(index) && DoubtKind::named(broken.breach.law.0).is_none()
        }));
        keys.extend(xfail(&own).map(|xfail| ("xfail", xfail)));
    }
    // Some doubts are raised only of a block that is green, and some only in a strict suite.
    let raised =
        compiled(suite, &blocks).map(|case| engine.execute(&case).doubts).unwrap_or_default();
    for (index, (_, keys)) in blocks.iter_mut().enumerate() {
        let own = raised
            .iter()
            .filter(|raised| raised.block == BlockId(index))
            .map(|raised| raised.doubt.kind);
        let mut doubts = Vec::from_iter(own.filter(|kind| kind.extent() == Extent::Block));
        doubts.dedup();
        keys.extend((!doubts.is_empty()).then(|| ("doubts", Draft::words(doubts))));
    }
    let mut keys = vec![
        (
            "description",
            Draft::text(format!("A sweep found that `{}` is broken on this file.", fault.law)),
        ),
        ("tags", Draft::words([tag])),
    ];
    keys.extend(breach.variation.map(|variation| ("vary", Draft::words([variation]))));
    keys.push(("stages", plan::stages(&file.path, blocks)));
    Ok(keys)
}

fn entry_of(suite: &Arc<Suite>, document: Draft, fixture: &Fixture) -> FoundCase {
    FoundCase::single(
        suite,
        InMemory { native: None, folder: suite.folder.clone(), document, fixture: fixture.clone() },
    )
}

fn require_green(
    engine: &Engine,
    suite: &Arc<Suite>,
    document: &Draft,
    fixture: &Fixture,
    fault: &Fault,
) -> Result<(), Diagnostic> {
    let entry = entry_of(suite, document.clone(), fixture);
    let reruns = Reruns { vary: fault.variation.is_some(), ..Reruns::default() };
    if !engine.run(&entry, reruns).status().is_red() {
        return Ok(());
    }
    let message = format!(
        "the `{}` fault on {} is not saved, since its case would be red for another reason",
        fault.law, fault.from
    );
    Err(Diagnostic::new(message)
        .help("write the case yourself, from the shrunk file in the report"))
}

/// The sweep's blocks, with only the blamed rules on.
fn blocks(plan: &Plan, fault: &Fault) -> Vec<(Surface, Keys)> {
    let Sample { file, breach, is_selected, .. } = &fault.sample;
    let mut blocks = plan.blocks.clone();
    let profile = plan.suite.profile.as_ref().filter(|_| *is_selected);
    if let Some([of_check, of_fix]) =
        profile.and_then(|profile| selection(profile, &fault.rules, breach))
    {
        for (surface, keys) in &mut blocks {
            // A fix's arguments stand in place of its path.
            let args = if *surface == Surface::Fix {
                [vec![corpus::as_argument(&file.path)], of_fix.clone()].concat()
            } else {
                of_check.clone()
            };
            keys.insert(0, ("args", Draft::words(args)));
        }
    }
    blocks
}

fn xfail(broken: &[&Broken]) -> Option<Draft> {
    let first = broken.first()?;
    let mut keys = vec![("reason", Draft::text(clip(&first.message, 200)))];
    keys.push(match &first.sign {
        Some(sign) if first.breach.law == CRASH => ("crash", Draft::text(sign)),
        _ => ("only", Draft::words(broken.iter().map(|broken| broken.breach.law))),
    });
    keys.extend(first.breach.variation.map(|variation| ("vary", Draft::words([variation]))));
    Some(Draft::map(keys))
}

/// The folder is filled under another name, so that no half of a case is ever seen.
fn write(folder: &Path, fixture: &Fixture, text: &str) -> Result<(), Diagnostic> {
    let failed = |error: &dyn Display| Diagnostic::cannot("save", folder, error);
    if folder.symlink_metadata().is_ok() {
        return Err(failed(&"it exists, and is left as it is"));
    }
    let parent = folder.parent().unwrap_or(folder);
    let draft = tempfile::Builder::new()
        .prefix(".gateproof-")
        .tempdir_in(parent)
        .map_err(|error| failed(&error))?;
    let case = draft.path().join("case");
    fs::create_dir(&case).map_err(|error| failed(&error))?;
    fixture.copy_to(&case).map_err(|error| failed(&error))?;
    fs::write(case.join(CASE_FILE), text)
        .and_then(|()| fs::rename(&case, folder))
        .map_err(|error| failed(&error))
}
