//! Turns what cases wish for into new contents for their files.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::Wishes;
use super::proposals::Reason;
use crate::base::diagnostic::{Diagnostic, Source, Span};
use crate::base::yaml::{Document, Revision, decode_text};
use crate::case::source::FoundCase;
use crate::checks::text_diff;
use crate::workspace::write_atomically;

/// What blessing some cases would do, and what it would leave. A case goes by its index.
#[derive(Default)]
pub struct Blessing {
    /// Each with the cases that it is for.
    pub rewrites: Vec<(Rewrite, Vec<usize>)>,
    pub refusals: Vec<(usize, Diagnostic)>,
}

pub struct Rewrite {
    pub path: PathBuf,
    /// Empty for a file that is new.
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
}

impl Rewrite {
    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|bytes| {
            decode_text(bytes).unwrap_or_else(|| format!("binary, {} bytes\n", bytes.len()).into())
        });
        let name = self.path.display().to_string();
        text_diff((&name, &old), (&name, &new))
    }

    /// Writes the file, unless someone else has since it was read.
    pub fn apply(&self) -> Result<(), Diagnostic> {
        let name = self.path.display();
        let write = || {
            write_atomically(&self.path, &self.new)
                .map_err(|error| Diagnostic::new(format!("cannot write {name}: {error}")))
        };
        match fs::read(&self.path) {
            // Two assertions may share one `after_file`.
            Ok(bytes) if bytes == self.new => Ok(()),
            Ok(bytes) if bytes == self.old => write(),
            Err(_) if self.old.is_empty() => write(),
            _ => Err(Diagnostic::new(format!(
                "not written: {name}: {}",
                Reason::ChangedMeanwhile.advice()
            ))),
        }
    }
}

/// The revisions that mend one assertion.
struct Wish<'a> {
    case: usize,
    entry: &'a FoundCase,
    span: Span,
    revisions: Vec<Revision>,
}

impl Blessing {
    /// A table is rewritten once, for all its rows.
    pub fn of<'a>(cases: impl Iterator<Item = (&'a FoundCase, Wishes)>) -> Self {
        let (mut blessing, mut by_file) = (Self::default(), BTreeMap::<_, Vec<_>>::new());
        for (case, (entry, wishes)) in cases.enumerate() {
            blessing.refusals.extend(wishes.refusals.into_iter().map(|why| (case, why)));
            blessing.rewrites.extend(wishes.replacements.into_iter().map(|new| (new, vec![case])));
            for (span, revisions) in wishes.revisions {
                by_file.entry(entry.file()).or_default().push(Wish {
                    case,
                    entry,
                    span,
                    revisions,
                });
            }
        }
        for wishes in by_file.values() {
            blessing.revise(wishes);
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

    fn refuse(&mut self, wishes: &[&Wish<'_>], reason: Reason) {
        self.refusals.extend(wishes.iter().map(|wish| (wish.case, reason.refusal(&wish.span))));
    }

    /// `wishes` are all for one file, and there is one at least.
    fn revise(&mut self, wishes: &[Wish<'_>]) {
        let mut wanted = Vec::from_iter(wishes);
        let source = wanted[0].span.source();
        let old = fs::read(source.path()).unwrap_or_default();
        let Some(document) = Document::open(source, &old) else {
            return self.refuse(&wanted[..1], Reason::ChangedMeanwhile);
        };
        let attempt = |some: &[&Wish<'_>]| {
            let revisions: Vec<_> = some.iter().flat_map(|wish| &wish.revisions).collect();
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
                let cases = wanted.iter().map(|wish| wish.case).collect();
                self.rewrites.push((Rewrite { path: source.path().to_owned(), old, new }, cases));
            }
            None => self.refuse(&wanted, Reason::Unwritable),
        }
    }
}

/// Whether the cases of `wishes` are sound when their file reads `text`.
fn compiles(wishes: &[&Wish<'_>], text: &Arc<Source>) -> bool {
    let Some(Wish { entry, .. }) = wishes.first() else { return true };
    let Some(mut rows) = entry.rows_in(text) else { return entry.compile_as(text).is_ok() };
    let names: HashSet<_> = wishes.iter().map(|wish| &wish.entry.name).collect();
    rows.retain(|row| names.contains(&row.name));
    rows.len() == names.len() && rows.iter().all(|row| row.compile().is_ok())
}
