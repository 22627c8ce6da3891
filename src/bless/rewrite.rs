//! Turns a case's accepted proposals into new contents for its files.

use std::fs;
use std::path::PathBuf;

use super::Ownership;
use super::proposals::{Proposal, Proposer, Reason};
use crate::diagnostic::{Diagnostic, Span};
use crate::machine::write_atomically;
use crate::outcome::{Status, text_diff};
use crate::run::Stop;
use crate::source::Entry;
use crate::study::{Conclusion, Evidence, Results};
use crate::yaml::{Document, Revision, decode_text};

/// What blessing one case would do, and what it would leave.
#[derive(Default)]
pub struct Blessing {
    pub rewrites: Vec<Rewrite>,
    pub refusals: Vec<Diagnostic>,
}

pub struct Rewrite {
    pub path: PathBuf,
    old: Vec<u8>,
    new: Vec<u8>,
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
        match fs::read(&self.path) {
            // Two assertions may share one `after_file`.
            Ok(bytes) if bytes == self.new => Ok(()),
            Ok(bytes) if bytes == self.old => write_atomically(&self.path, &self.new)
                .map_err(|error| Diagnostic::new(format!("cannot write {name}: {error}"))),
            _ => Err(Diagnostic::new(format!(
                "not blessed: {name}: {}",
                Reason::ChangedMeanwhile.advice()
            ))),
        }
    }
}

pub fn blessing(
    entry: &Entry,
    results: &Results,
    ownership: &Ownership,
    allow_blind: bool,
) -> Blessing {
    let mut blessing = Blessing::default();
    let mut revisions: Vec<(&Span, Vec<Revision>)> = Vec::new();
    let proposers: Vec<_> = results
        .observed()
        .map(|(block, observed)| Proposer {
            block,
            seen: &observed.seen,
            verdicts: &observed.verdicts,
            allow_blind,
        })
        .collect();
    for (assertion, proposal) in proposers.iter().flat_map(Proposer::all) {
        let allowed = proposal.and_then(|proposal| {
            let file = if let Proposal::Replace { path, .. } = &proposal {
                path
            } else {
                assertion.span.source().path()
            };
            ownership.allows(file).map(|()| proposal)
        });
        match allowed {
            Ok(Proposal::Revise(some)) => revisions.push((&assertion.span, some)),
            Ok(Proposal::Replace { path, old, new }) => match old.bytes() {
                Some(old) => {
                    blessing.rewrites.push(Rewrite { path, old: old.to_vec(), new: new.to_vec() })
                }
                None => blessing.refuse(&assertion.span, Reason::Unwritable),
            },
            Err(reason) => blessing.refuse(&assertion.span, reason),
        }
    }
    if let Some(problem) = first_error(results) {
        blessing.refusals.push(Diagnostic {
            message: format!("not blessed: {}: {}", Reason::Error.advice(), problem.message),
            ..problem
        });
    }
    if !revisions.is_empty() {
        blessing.revise(entry, revisions);
    }
    blessing
}

fn first_error(results: &Results) -> Option<Diagnostic> {
    let stated = |conclusion: &Conclusion| match &conclusion.evidence {
        Evidence::Stated(Some(problem)) if conclusion.status == Status::Error => {
            Some((**problem).clone())
        }
        _ => None,
    };
    results
        .trial()
        .stop
        .as_ref()
        .map(Stop::diagnostic)
        .or_else(|| results.conclusions.iter().find_map(stated))
}

impl Blessing {
    fn refuse(&mut self, span: &Span, reason: Reason) {
        self.refusals.push(Diagnostic::at(span, format!("not blessed: {}", reason.advice())));
    }

    fn revise(&mut self, entry: &Entry, mut wanted: Vec<(&Span, Vec<Revision>)>) {
        let first = wanted[0].0;
        let (source, old) = (first.source(), fs::read(first.source().path()).unwrap_or_default());
        let Some(document) = Document::open(source, &old) else {
            return self.refuse(first, Reason::ChangedMeanwhile);
        };
        // The new text is read back and compiled before anything is written.
        let attempt = |some: &[(&Span, Vec<Revision>)]| {
            let (source, bytes) = document
                .revised(&some.iter().flat_map(|(_, revisions)| revisions).collect::<Vec<_>>())?;
            entry.compile_as(&source).is_ok().then_some(bytes)
        };
        let new = attempt(&wanted).or_else(|| {
            let mut writable = Vec::new();
            // Halving finds a few that cannot be written without an attempt for each of the others.
            let mut groups = vec![std::mem::take(&mut wanted)];
            while let Some(mut group) = groups.pop() {
                if attempt(&group).is_some() {
                    writable.extend(group);
                } else if let [(span, _)] = group[..] {
                    self.refuse(span, Reason::Unwritable);
                } else {
                    groups.extend([group.split_off(group.len() / 2), group]);
                }
            }
            wanted = writable;
            attempt(&wanted)
        });
        match new {
            Some(new) if new != old => {
                self.rewrites.push(Rewrite { path: source.path().to_owned(), old, new })
            }
            _ => {
                for (span, _) in &wanted {
                    self.refuse(span, Reason::Unwritable);
                }
            }
        }
    }
}
