//! Claims about files and what changed.

use std::collections::{HashMap, HashSet};

use super::{Judgement, check, observed};
use crate::base::yaml::{decode_lossy, decode_text};
use crate::checks::{
    ChangeClaim, ChangeFault, Channel, FileTest, Mismatch, Observation, Phrase, TextFault, TextTest,
};
use crate::workspace::{Change, ChangeKind, TreeEntry, TreePath};

pub fn content(path: &TreePath, entry: Option<&TreeEntry>, test: &FileTest) -> Judgement {
    let not_a_file = || Mismatch::NotAFile { path: path.clone(), seen: entry.cloned() };
    let content = || entry.and_then(TreeEntry::content).ok_or_else(not_a_file);
    match test {
        FileTest::Is(expected) => {
            let seen = content()?;
            check(seen == expected, || Mismatch::Bytes {
                path: path.clone(),
                expected: expected.clone(),
                seen: seen.clone(),
            })
        }
        FileTest::Text(test) => {
            let bytes = content()?.bytes().ok_or_else(not_a_file)?;
            let fault = match test {
                TextTest::Names(part) if !holds(bytes, part) => TextFault::Lacks(part.text.clone()),
                TextTest::Omits(part) if holds(bytes, part) => TextFault::Has(part.text.clone()),
                TextTest::Names(_) | TextTest::Omits(_) => return Ok(()),
                TextTest::Equals(_) | TextTest::Matches(_) => return Err(Mismatch::Unobserved),
            };
            Err(Mismatch::FileText {
                path: path.clone(),
                fault,
                seen: decode_lossy(bytes).into_owned(),
            })
        }
        FileTest::Mode(expected) => {
            let seen = entry.and_then(TreeEntry::mode);
            check(seen == Some(*expected), || Mismatch::Mode {
                path: path.clone(),
                expected: *expected,
                seen,
            })
        }
    }
}

/// Whether a file has the bytes of `part`, or its byte order mark makes it a text that holds it.
fn holds(bytes: &[u8], part: &Phrase) -> bool {
    bytes.utf8_chunks().any(|chunk| part.is_in(chunk.valid()))
        || decode_text(bytes).is_some_and(|text| part.is_in(&text))
}

pub fn unchanged(seen: &Observation, path: &TreePath) -> Judgement {
    let real = &observed(seen.files.get(path))?.real;
    none_of(observed(seen.changes.as_ref())?, Mismatch::Touched, |change| {
        (path.holds(&change.path) || real.holds(&change.path)) && !change.changes_only_mode()
    })
}

pub fn confined(seen: &Observation, free: Option<&TreePath>, listed: &[TreePath]) -> Judgement {
    let real = free.and_then(|path| seen.files.get(path)).map(|named| &named.real);
    let listed: HashSet<_> = listed.iter().collect();
    none_of(observed(seen.changes.as_ref())?, Mismatch::Touched, |change| {
        let is_free = free.into_iter().chain(real).any(|free| free.holds(&change.path))
            && !change.changes_mode();
        !is_free && !listed.contains(&change.path)
    })
}

pub fn changes(
    seen: &Observation,
    listed: &[ChangeClaim],
    only: bool,
    journal: &[TreePath],
) -> Judgement {
    let all = observed(seen.changes.as_ref())?;
    let mut unlisted: HashMap<&TreePath, &Change> =
        all.iter().map(|change| (&change.path, change)).collect();
    let mut faults = Vec::new();
    for claim in listed {
        match unlisted.remove(&claim.path) {
            None => faults.push(ChangeFault::Untouched(claim.path.clone())),
            Some(change)
                if claim
                    .kind
                    .map_or(change.kind() == ChangeKind::Removed, |kind| kind != change.kind()) =>
            {
                faults
                    .push(ChangeFault::OtherKind { expected: claim.kind, change: change.clone() });
            }
            Some(change) => {
                let failed = claim
                    .tests
                    .iter()
                    .filter_map(|test| content(&claim.path, change.after.as_ref(), test).err());
                faults.extend(failed.map(|mismatch| ChangeFault::Content(Box::new(mismatch))));
            }
        }
    }
    let is_stray = |change: &&Change| {
        only && !change.implied
            && unlisted.contains_key(&change.path)
            && !journal.iter().any(|folder| folder.holds(&change.path))
    };
    faults.extend(all.iter().filter(is_stray).cloned().map(ChangeFault::Unlisted));
    check(faults.is_empty(), || Mismatch::Changes(faults))
}

pub fn converges(seen: &Observation, stdout: &[TextTest], journal: &[TreePath]) -> Judgement {
    let second = observed(seen.second_run.as_ref())?;
    let counts = |change: &&Change| match journal.iter().find(|folder| folder.holds(&change.path)) {
        Some(folder) => {
            change.path.path.split().0 == folder.path && change.kind() != ChangeKind::Modified
        }
        None => !change.implied,
    };
    let unsettled: Vec<_> = second.changes.iter().filter(counts).cloned().collect();
    check(unsettled.is_empty(), || Mismatch::Unsettled(unsettled))?;
    let on_second_run = |mismatch| Mismatch::SecondRun(Box::new(mismatch));
    // A second run that breaks down changes nothing, and has not converged.
    if let Some((expected, seen)) =
        seen.exit.zip(second.exit).filter(|(first, second)| first != second && *second != 0)
    {
        return Err(on_second_run(Mismatch::Exit { expected, seen }));
    }
    let Some(fault) = stdout.iter().find_map(|test| test.fault(&second.stdout)) else {
        return Ok(());
    };
    Err(on_second_run(Mismatch::Text {
        channel: Channel::Stdout,
        fault,
        seen: second.stdout.clone(),
        shown_to_user: false,
    }))
}

fn none_of(
    changes: &[Change],
    mismatch: fn(Vec<Change>) -> Mismatch,
    is_forbidden: impl Fn(&Change) -> bool,
) -> Judgement {
    let forbidden: Vec<_> =
        changes.iter().filter(|change| !change.implied && is_forbidden(change)).cloned().collect();
    check(forbidden.is_empty(), || mismatch(forbidden))
}
