//! A fix changes only what its block lets it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::checks::mismatch::{Judgement, untouched};
use crate::checks::{Key, Law, MayChange, Need, Observation, Surface, Switch};
use crate::workspace::TreePath;

pub const SWITCH: Switch = Switch {
    key: Key("confined"),
    summary: "Law: a fix changes nothing but the path and those in `changes`, and the path keeps its mode.",
    surfaces: &[Surface::Fix],
    is_cause: false,
    is_on: |site| site.unless_off() && !site.may_change.is_open,
    obstacle: |_| None,
    make: |site| {
        Arc::new(Confined { may_change: site.may_change.clone(), journal: site.journal() })
    },
};

#[derive(Debug)]
struct Confined {
    may_change: MayChange,
    journal: Vec<TreePath>,
}

impl Law for Confined {
    fn statement(&self) -> Cow<'static, str> {
        "the fix changes no other file, and keeps the mode".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Changes]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let (free, listed) =
            (self.may_change.free.as_ref(), HashSet::<_>::from_iter(&self.may_change.listed));
        let real = free.and_then(|path| seen.files.get(path)).map(|named| &named.real);
        untouched(seen, |change| {
            let is_free = free.into_iter().chain(real).any(|free| free.holds(&change.path))
                && !change.changes_mode();
            !is_free
                && !listed.contains(&change.path)
                && !self.journal.iter().any(|folder| folder.holds(&change.path))
        })
    }
}
