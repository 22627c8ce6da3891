//! Writes a fault down as an ordinary case, which is green until the fault is mended.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::breach::{Breach, Broken, CRASH};
use super::plan::{Keys, Plan};
use super::seed::TAG_PREFIX;
use super::shrink::{Rules, selection};
use super::summary::{Fault, FileSample, Sample};
use super::{Arc, DoubtKind, Suite, breach, corpus, plan};
use crate::base::diagnostic::{Diagnostic, clip, tidy};
use crate::base::yaml::{Draft, read_source};
use crate::case::source::{FoundCase, InMemory};
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::case::{Case, Derivation};
use crate::checks::{BlockId, Extent, Surface};
use crate::engine::{Engine, Reruns};
use crate::workspace::Fixture;

/// It lists the grown faults that no row can hold.
pub(super) const KNOWN_FILE: &str = "known-faults.txt";

/// Sets the fault's `saved`, and says whether the case is new. It starts with `heading`, and is green in `suite`.
pub fn save(
    engine: &Engine,
    plan: &Plan,
    fault: &mut Fault,
    (into, suite): (&Path, &Arc<Suite>),
    heading: &str,
) -> Result<bool, Diagnostic> {
    let Sample::File(sample) = &fault.sample else { return Ok(false) };
    let tag = tag_of(fault);
    let known = case_with(&tag, into).or_else(|| case_with(&tag, &suite.folder));
    let is_new = known.is_none();
    let folder = known.unwrap_or_else(|| into.join(folder_name(fault)));
    if is_new {
        let mut fixture = plan.with.clone();
        let FileSample { file, text, .. } = sample;
        // This gives it its mode. If the corpus has lost the file, the text is enough.
        drop(fixture.add(&file.path, &file.place));
        fixture.make_writable(&file.path);
        fixture.put(&file.path, text);
        let mut keys = document(engine, (plan, suite), (fault, sample), &fixture, &tag)?;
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

/// Says of each fault that one of `folders` holds where it is saved.
pub fn mark_known(faults: &mut [Fault], folders: &[&Path]) {
    let files =
        folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let files =
        files.filter(|entry| entry.file_name() == CASE_FILE || entry.file_name() == KNOWN_FILE);
    for source in files.flat_map(|file| read_source(file.path())) {
        for fault in faults.iter_mut().filter(|fault| source.text().contains(&tag_of(fault))) {
            (fault.saved, fault.is_known) = (Some(tidy(source.path()).display().to_string()), true);
        }
    }
}

pub(super) fn tag_of(fault: &Fault) -> String {
    format!("{TAG_PREFIX}{}", mark_of(fault))
}

/// The same for the same bug, whichever file showed it.
fn mark_of(fault: &Fault) -> String {
    let (Sample::File(FileSample { breach, .. }) | Sample::Variant { breach, .. }) = &fault.sample;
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

pub(super) fn folder_name(fault: &Fault) -> String {
    let mark = &*mark_of(fault);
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
    (fault, sample): (&Fault, &FileSample),
    fixture: &Fixture,
    tag: &str,
) -> Result<Keys, Diagnostic> {
    let FileSample { file, breach, .. } = sample;
    let compile = |suite, blocks: &[(Surface, Keys)]| {
        let document = Draft::map([("stages", plan::stages(&file.path, blocks.to_vec()))]);
        entry_of(suite, document, fixture).compile().ok()
    };
    let compilers: [&Compile<'_>; 2] =
        [&|blocks| compile(&plan.suite, blocks), &|blocks| compile(suite, blocks)];
    let blocks = with_xfails(engine, blocks(plan, &fault.rules, sample), breach, compilers)?
        .ok_or_else(|| {
            Diagnostic::new(format!(
                "the `{}` fault on {} is not saved, since it did not happen again",
                fault.law, fault.from
            ))
        })?;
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

type Compile<'a> = dyn Fn(&[(Surface, Keys)]) -> Option<Case> + 'a;

/// `blocks` with an xfail for all that is broken in them, unless `breach` does not happen again. They are
/// compiled in the sweep's suite, and then in the one that they are saved to.
pub(super) fn with_xfails(
    engine: &Engine,
    mut blocks: Vec<(Surface, Keys)>,
    breach: &Breach,
    [as_swept, as_saved]: [&Compile<'_>; 2],
) -> Result<Option<Vec<(Surface, Keys)>>, Diagnostic> {
    let steps = Vec::from_iter(breach.variation.map(Derivation::Varied));
    let Some((case, trial)) =
        as_swept(&blocks).and_then(|case| engine.execute_derived(&case, &steps))
    else {
        return Ok(None);
    };
    let broken = breach::read(&case, &trial)?.map(|reading| reading.broken).unwrap_or_default();
    if broken.iter().all(|broken| broken.breach != *breach) {
        return Ok(None);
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
    let raised = as_saved(&blocks).map(|case| engine.execute(&case).doubts).unwrap_or_default();
    for (index, (_, keys)) in blocks.iter_mut().enumerate() {
        let own = raised
            .iter()
            .filter(|raised| raised.block == BlockId(index))
            .map(|raised| raised.doubt.kind);
        let mut doubts = Vec::from_iter(own.filter(|kind| kind.extent() == Extent::Block));
        doubts.dedup();
        keys.extend((!doubts.is_empty()).then(|| ("doubts", Draft::words(doubts))));
    }
    Ok(Some(blocks))
}

fn entry_of(suite: &Arc<Suite>, document: Draft, fixture: &Fixture) -> FoundCase {
    FoundCase::single(
        suite,
        InMemory { folder: suite.folder.clone(), document, fixture: fixture.clone(), native: None },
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
fn blocks(plan: &Plan, rules: &Rules, sample: &FileSample) -> Vec<(Surface, Keys)> {
    let FileSample { file, breach, is_selected, .. } = sample;
    let mut blocks = plan.blocks.clone();
    let profile = plan.suite.profile.as_ref().filter(|_| *is_selected);
    if let Some([of_check, of_fix]) = profile.and_then(|profile| selection(profile, rules, breach))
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
