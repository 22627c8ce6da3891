//! The signs by which a tool says that it did not run.

use regex::Regex;

use super::{Mapping, Query};
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Either, Text};
use crate::gate::pattern;
use crate::gate::spec::reading as spec;

#[derive(Debug)]
pub struct ErrorSign {
    pub pattern: SignPattern,
    /// The tool has passed the file over on purpose.
    pub means_ignored: bool,
}

#[derive(Debug)]
pub enum SignPattern {
    /// Records of the report, and what to say of one.
    Records(Query, Option<Mapping>),
    Output(Regex),
}

impl ErrorSign {
    pub(super) fn compile_all(
        written: &[Either<Text, Spanned<spec::ErrorSign>>],
        has_report: bool,
        problems: &mut Diagnostics,
    ) -> Vec<Self> {
        let compile = |sign: &Either<Text, _>| match sign {
            Either::Short(text) => Some(Self {
                pattern: SignPattern::Output(pattern(text, problems)?),
                means_ignored: false,
            }),
            Either::Long(sign) => Self::compile(sign, has_report, problems),
        };
        written.iter().filter_map(compile).collect()
    }

    fn compile(
        spec: &Spanned<spec::ErrorSign>,
        has_report: bool,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let looked_for = match (&spec.records, &spec.message, &spec.pattern) {
            (Some(records), message, None) if has_report => {
                let message =
                    message.as_ref().and_then(|message| Mapping::compile(&message.0, problems));
                SignPattern::Records(Query::of(records, problems)?, message)
            }
            (None, None, Some(text)) => SignPattern::Output(pattern(text, problems)?),
            _ => {
                let help = if has_report {
                    "write either `records`, with any `message`, or `pattern`"
                } else {
                    "a fix has no report, so write `pattern` alone"
                };
                problems.lacking(spec, "this does not say what to look for", help);
                return None;
            }
        };
        Some(Self { pattern: looked_for, means_ignored: spec.ignored.unwrap_or(false) })
    }
}
