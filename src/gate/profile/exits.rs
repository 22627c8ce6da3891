//! What a command's exit codes mean.

use std::collections::BTreeMap;

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::Either;
use crate::gate::spec::profile::{Codes, Exit};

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
            Either::Short(codes) => vec![(codes.clone(), ExitMeaning::Ok)],
            Either::Long(meanings) => vec![
                (listed(meanings.ok.as_ref()), ExitMeaning::Ok),
                (listed(meanings.clean.as_ref()), ExitMeaning::Clean),
                (listed(meanings.findings.as_ref()), ExitMeaning::Findings),
                (listed(meanings.ambiguous.as_ref()), ExitMeaning::Ambiguous),
            ],
        };
        let mut codes = BTreeMap::new();
        for (code, meaning) in groups
            .into_iter()
            .flat_map(|(codes, meaning)| codes.into_iter().map(move |code| (code, meaning)))
        {
            if codes.insert(code, meaning).is_some() {
                problems.error(
                    written,
                    format!("exit code {code} is listed twice"),
                    "give each code one meaning",
                );
            }
            if !has_report && matches!(meaning, ExitMeaning::Clean | ExitMeaning::Findings) {
                problems.error(
                    written,
                    "only a check's exit codes can be `clean` or `findings`",
                    "list them under `ok`",
                );
            }
        }
        if codes.is_empty() {
            problems.lacking(written, "no exit code is a result", "list at least one, such as [0]");
        }
        Self(codes)
    }
}

fn listed(codes: Option<&Codes>) -> Vec<u8> {
    match codes {
        None => Vec::new(),
        Some(Either::Short(codes)) => codes.clone(),
        Some(Either::Long(mask)) => {
            let mask = mask.bits.iter().fold(0, |mask, bit| mask | bit);
            (1..=mask).filter(|code| code & !mask == 0).collect()
        }
    }
}
