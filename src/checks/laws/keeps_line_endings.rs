//! A fix does not mix line endings.

use std::sync::Arc;

use crate::checks::mismatch::{Judgement, broken, observed};
use crate::checks::{Key, Law, Need, Observation, Surface, Switch};
use crate::workspace::TreeEntry;

pub const SWITCH: Switch = Switch {
    key: Key("keeps_line_endings"),
    summary: "Law: a file with one kind of line ending is not left with two.",
    surfaces: &[Surface::Fix],
    is_cause: false,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |_| Arc::new(KeepsLineEndings),
};

#[derive(Debug)]
struct KeepsLineEndings;

impl Law for KeepsLineEndings {
    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Changes]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        for change in observed(seen.changes.as_ref())? {
            let (kept, new) =
                match (endings(change.before.as_ref()), endings(change.after.as_ref())) {
                    (Some([true, false]), Some([true, true])) => ("LF", "CRLF"),
                    (Some([false, true]), Some([true, true])) => ("CRLF", "LF"),
                    _ => continue,
                };
            return broken(format!(
                "the lines of `{}` all ended with {kept}, and now some end with {new}",
                change.path
            ));
        }
        Ok(())
    }
}

/// Whether a text file has lines that end with LF, and with CRLF.
fn endings(entry: Option<&TreeEntry>) -> Option<[bool; 2]> {
    let lines = entry?.content()?.text()?.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    Some([false, true].map(|has_cr| lines.clone().any(|line| line.ends_with("\r\n") == has_cr)))
}
