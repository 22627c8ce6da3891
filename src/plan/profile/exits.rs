//! What a command's exit codes mean.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostics, Spanned};
use crate::spec::Either;
use crate::spec::profile::Exit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitMeaning {
    Ok,
    /// Nothing fails.
    Clean,
    /// Something was found.
    Findings,
    /// A result or a breakdown.
    Ambiguous,
}

/// The codes that are results. Any other is an error.
#[derive(Debug)]
pub struct Exits(pub BTreeMap<u8, ExitMeaning>);

impl Default for Exits {
    fn default() -> Self {
        Self([(0, ExitMeaning::Ok)].into())
    }
}

impl Exits {
    pub fn means_findings(&self, code: u8) -> bool {
        self.0.get(&code) == Some(&ExitMeaning::Findings)
    }

    pub(super) fn compile(
        written: Option<&Spanned<Exit>>,
        has_report: bool,
        problems: &mut Diagnostics,
    ) -> Self {
        let Some(written) = written else { return Self::default() };
        let groups = match &written.value {
            Either::Short(codes) => vec![(codes, ExitMeaning::Ok)],
            Either::Long(meanings) => vec![
                (&meanings.ok, ExitMeaning::Ok),
                (&meanings.clean, ExitMeaning::Clean),
                (&meanings.findings, ExitMeaning::Findings),
                (&meanings.ambiguous, ExitMeaning::Ambiguous),
            ],
        };
        let mut codes = BTreeMap::new();
        for (code, meaning) in groups
            .into_iter()
            .flat_map(|(codes, meaning)| codes.iter().map(move |code| (*code, meaning)))
        {
            if codes.insert(code, meaning).is_some() {
                problems.error(
                    &written.span,
                    format!("exit code {code} is listed twice"),
                    "give each code one meaning",
                );
            }
            if !has_report && matches!(meaning, ExitMeaning::Clean | ExitMeaning::Findings) {
                problems.error(
                    &written.span,
                    "only a check's exit codes can be `clean` or `findings`",
                    "list them under `ok`",
                );
            }
        }
        if codes.is_empty() {
            problems.lacking(
                &written.span,
                "no exit code is a result",
                "list at least one, such as [0]",
            );
        }
        Self(codes)
    }
}
