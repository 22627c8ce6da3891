//! A fix brings no new finding of some rules.

use std::borrow::Cow;

use crate::base::diagnostic::code_list;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{Key, Law, Need, Observation};

pub const KEY: Key = Key("adds_none");

#[derive(Debug)]
pub struct AddsNone(pub Vec<String>);

impl Law for AddsNone {
    fn statement(&self) -> Cow<'static, str> {
        format!("the fix adds no finding of {}", code_list(&self.0)).into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Tallies]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let tallies = observed(seen.tallies.as_ref())?;
        if !tallies.had_parsed {
            return untried("the file did not parse before the fix");
        }
        self.0.iter().find(|rule| tallies.has_risen(rule)).map_or(Ok(()), |rule| {
            let [before, after] = tallies.of(rule);
            broken(format!("the findings of `{rule}` go from {before} to {after}"))
        })
    }

    fn rules(&self) -> &[String] {
        &self.0
    }
}
