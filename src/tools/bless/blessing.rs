//! Turns the planned edits into new contents for the files.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::sync::Arc;

use super::PlannedEdits;
use super::reason::Reason;
use super::rewrite::Rewrite;
use crate::base::diagnostic::{Diagnostic, Source, Span};
use crate::base::yaml::{Document, Revision};
use crate::case::source::FoundCase;

/// What blessing some cases would do, and what it would leave. A case goes by its index.
#[derive(Default)]
pub struct Blessing {
    /// Each with the cases that it is for.
    pub rewrites: Vec<(Rewrite, Vec<usize>)>,
    pub refusals: Vec<(usize, Diagnostic)>,
}

/// The revisions that mend one assertion.
struct PlannedEdit<'a> {
    case: usize,
    entry: &'a FoundCase,
    span: Span,
    revisions: Vec<Revision>,
}

impl Blessing {
    /// A table is rewritten once, for all its rows.
    pub fn of<'a>(cases: impl Iterator<Item = (&'a FoundCase, PlannedEdits)>) -> Self {
        let (mut blessing, mut by_file) = (Self::default(), BTreeMap::<_, Vec<_>>::new());
        for (case, (entry, edits)) in cases.enumerate() {
            blessing.refusals.extend(edits.refusals.into_iter().map(|why| (case, why)));
            blessing.rewrites.extend(edits.replacements.into_iter().map(|new| (new, vec![case])));
            for (span, revisions) in edits.revisions {
                by_file.entry(entry.file()).or_default().push(PlannedEdit {
                    case,
                    entry,
                    span,
                    revisions,
                });
            }
        }
        for edits in by_file.values() {
            blessing.revise(edits);
        }
        blessing.refusals.sort_by_key(|(case, _)| *case);
        blessing
    }

    /// Writes the files, and keeps the rewrites that were carried out.
    pub fn apply(&mut self) {
        self.rewrites.retain(|(rewrite, cases)| {
            rewrite.apply().map_err(|refusal| self.refusals.push((cases[0], refusal))).is_ok()
        });
    }

    /// The cases that its rewrites are for, in order.
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        BTreeSet::from_iter(self.rewrites.iter().flat_map(|(_, cases)| cases).copied()).into_iter()
    }

    fn refuse(&mut self, edits: &[&PlannedEdit<'_>], reason: Reason) {
        self.refusals.extend(edits.iter().map(|edit| (edit.case, reason.refusal(&edit.span))));
    }

    /// `edits` are all for one file, and there is one at least.
    fn revise(&mut self, edits: &[PlannedEdit<'_>]) {
        let mut wanted = Vec::from_iter(edits);
        let source = wanted[0].span.source();
        let old = fs::read(source.path()).unwrap_or_default();
        let Some(document) = Document::open(source, &old) else {
            return self.refuse(&wanted[..1], Reason::ChangedMeanwhile);
        };
        let attempt = |some: &[&PlannedEdit<'_>]| {
            let revisions: Vec<_> = some.iter().flat_map(|edit| &edit.revisions).collect();
            let (source, bytes) = document.revised(&revisions)?;
            compiles(some, &source).then_some(bytes)
        };
        let new = attempt(&wanted).or_else(|| {
            // Halving finds the few that cannot be written without trying each alone.
            let (mut writable, mut groups) = (Vec::new(), vec![&wanted[..]]);
            while let Some(group) = groups.pop() {
                if attempt(group).is_some() {
                    writable.extend(group);
                } else if group.len() == 1 {
                    self.refuse(group, Reason::Unwritable);
                } else {
                    let (front, back) = group.split_at(group.len() / 2);
                    groups.extend([back, front]);
                }
            }
            wanted = writable;
            attempt(&wanted)
        });
        match new.filter(|new| *new != old) {
            Some(new) => {
                let cases = wanted.iter().map(|edit| edit.case).collect();
                self.rewrites.push((Rewrite { path: source.path().to_owned(), old, new }, cases));
            }
            None => self.refuse(&wanted, Reason::Unwritable),
        }
    }
}

/// Whether the cases of `edits` are sound when their file reads `text`.
fn compiles(edits: &[&PlannedEdit<'_>], text: &Arc<Source>) -> bool {
    let Some(PlannedEdit { entry, .. }) = edits.first() else { return true };
    let Some(mut rows) = entry.rows_in(text) else { return entry.compile_as(text).is_ok() };
    let names: HashSet<_> = edits.iter().map(|edit| &edit.entry.name).collect();
    rows.retain(|row| names.contains(&row.name));
    rows.len() == names.len() && rows.iter().all(|row| row.compile().is_ok())
}
