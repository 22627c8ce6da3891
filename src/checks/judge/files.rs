//! Claims about files and what changed.

use std::collections::HashMap;

use crate::base::yaml::{decode_lossy, decode_text};
use crate::checks::mismatch::{Judgement, check, observed, untouched};
use crate::checks::{
    ChangeClaim, ChangeFault, FileTest, Mismatch, Observation, Phrase, TextFault, TextTest,
};
use crate::workspace::{Change, ChangeKind, Secrets, TreeEntry, TreePath};

pub fn content(
    path: &TreePath,
    entry: Option<&TreeEntry>,
    test: &FileTest,
    secrets: &Secrets,
) -> Judgement {
    let not_a_file = || Mismatch::NotAFile { path: path.clone(), seen: entry.cloned() };
    let content = || entry.and_then(TreeEntry::content).ok_or_else(not_a_file);
    match test {
        FileTest::Is(expected) => {
            let seen = content()?;
            let is_unmasked = || {
                seen.bytes().is_some_and(|bytes| Some(&*secrets.unmask(bytes)) == expected.bytes())
            };
            check(seen == expected || is_unmasked(), || Mismatch::Bytes {
                path: path.clone(),
                expected: expected.clone(),
                seen: seen.clone(),
            })
        }
        FileTest::Text(test) => {
            let bytes = content()?.bytes().ok_or_else(not_a_file)?;
            let real =
                if test.names_one_of(secrets) { bytes.into() } else { secrets.unmask(bytes) };
            let fault = match test {
                TextTest::Names(part) if !holds(&real, part) => TextFault::Lacks(part.text.clone()),
                TextTest::Omits(part) if holds(&real, part) => TextFault::Has(part.text.clone()),
                TextTest::Names(_) | TextTest::Omits(_) => return Ok(()),
                TextTest::Equals(_) | TextTest::Matches(_) => return observed(None),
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
    untouched(seen, |change| {
        (path.holds(&change.path) || real.holds(&change.path)) && !change.changes_only_mode()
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
                let failed = claim.tests.iter().filter_map(|test| {
                    content(&claim.path, change.after.as_ref(), test, &seen.secrets).err()
                });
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
