//! A fix does not mix line endings.

use std::borrow::Cow;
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
    fn statement(&self) -> Cow<'static, str> {
        "the fix does not mix line endings".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Changes]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        for change in observed(seen.changes.as_ref())? {
            let (before, after) = (endings(change.before.as_ref()), endings(change.after.as_ref()));
            if let ([kept], [_, _, ..]) = (&before[..], &after[..])
                && let Some(new) = after.iter().find(|own| *own != kept)
            {
                return broken(format!(
                    "the lines of `{}` all ended with {kept}, and now some end with {new}",
                    change.path
                ));
            }
        }
        Ok(())
    }
}

/// The names of those that a text file has.
fn endings(entry: Option<&TreeEntry>) -> Vec<&'static str> {
    let text = entry.and_then(|entry| entry.content()?.text()).unwrap_or_default();
    let both = text.matches("\r\n").count();
    let counts = [
        ("LF", text.matches('\n').count() - both),
        ("CRLF", both),
        ("CR", text.matches('\r').count() - both),
    ];
    counts.into_iter().filter(|(_, count)| *count > 0).map(|(name, _)| name).collect()
}
