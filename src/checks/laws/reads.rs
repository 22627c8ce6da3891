//! The gate reads the file, so that its silence means something.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::quoted;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{BlindSpot, Key, Law, Mismatch, Need, Observation, Reading, Surface, Switch};
use crate::workspace::Access;

pub const SWITCH: Switch = Switch {
    key: Key("reads"),
    summary: "Law: the gate reads the file. In a block, `false` asserts that it ignores the file.",
    surfaces: &[Surface::Check, Surface::Fix],
    is_cause: true,
    is_on: |site| {
        site.of_suite
            .unwrap_or(site.is_strict && site.profile.is_none_or(|profile| profile.must_read))
            && !site.may_change.may_skip
    },
    obstacle: |_| None,
    make: |_| Arc::new(Reads),
};

#[derive(Debug)]
pub struct Reads;

impl Law for Reads {
    fn statement(&self) -> Cow<'static, str> {
        "the gate reads the file".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Access]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let Reading { path, access, ignored, blind_spot, may_be_cached } =
            observed(seen.reading.as_ref())?;
        if let Some(said) = ignored {
            return broken(format!("the gate says that it ignores `{path}`: {}", quoted(said)));
        }
        match (access, blind_spot.as_ref().filter(|_| !may_be_cached)) {
            (Access::Read, None) => Ok(()),
            (Access::Read, Some(BlindSpot::Denied(file))) => {
                broken(format!("the gate never read `{}`, which `absent` names", file.display()))
            }
            (Access::Read, Some(BlindSpot::AllButConfig(file))) => {
                broken(format!("the gate read only its config, and not `{}`", file.display()))
            }
            (Access::Unread, _) if *may_be_cached => {
                untried("the gate has run before, and may answer from its cache")
            }
            (Access::Unread, _) => broken(format!("the gate never read `{path}`")),
            (Access::Empty, _) => untried("there is no byte to read"),
            (Access::Unrecorded, _) => Err(Mismatch::Unobserved(
                "a read cannot be seen here: point TMPDIR at a file system with access times, or write `laws: {reads: false}`",
            )),
        }
    }
}
