//! No command tries to write outside its workspace, or to reach another machine.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::Label;
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, Mismatch, untried};
use crate::checks::{Key, Law, Need, Observation, Surface, Switch};
use crate::workspace::Attempt;

pub const SWITCH: Switch = Switch {
    key: Key("contained"),
    summary: "Law: no command tries to write outside its workspace, or to reach another machine.",
    surfaces: &[
        Surface::Check,
        Surface::Fix,
        Surface::Context,
        Surface::Hook,
        Surface::Policy,
        Surface::Command,
        Surface::Agent,
    ],
    is_cause: true,
    is_on: |site| site.unless_off() && site.is_contained,
    obstacle: |_| None,
    make: |_| Arc::new(Contained),
};

#[derive(Debug)]
struct Contained;

impl Law for Contained {
    fn statement(&self) -> Cow<'static, str> {
        "no command tries to write outside its workspace or to reach another machine".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Attempts]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        match seen.attempts.as_deref() {
            None => untried("the commands were not contained"),
            Some([]) => Ok(()),
            Some([first, others @ ..]) => {
                let others = others.iter().map(|attempt| format!("it also tried to {attempt}"));
                let told =
                    Explanation::new(format!("a command tried to {first}, which was refused"));
                Err(Mismatch::Broken(
                    told.list(Label::Note, others).note(Label::Help, advice(first)),
                ))
            }
        }
    }
}

/// How to allow `attempt`, if it is meant.
pub fn advice(attempt: &Attempt) -> &'static str {
    match attempt {
        Attempt::Reach(_) => {
            "if that is meant, write `network: true` in the case or in gateproof.yaml"
        }
        Attempt::Unseen(_) => "`writable: [/]` with `network: true` runs it uncontained",

        Attempt::Write(path) if is_shared_temp(path) => {
            "a command may only make new files in this folder: remove this one, or list it under `writable`"
        }
        _ => "if that is meant, list the path under `writable` in the case or in gateproof.yaml",
    }
}

fn is_shared_temp(path: &str) -> bool {
    path.rsplit_once('/').is_some_and(|(folder, _)| ["/tmp", "/var/tmp"].contains(&folder))
}
