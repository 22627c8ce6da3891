//! Several trials of one case, and what is concluded from them: repeats, variations and replays.

use std::time::Instant;

use super::{CaseResult, Results, Runner, repeat, replay, vary};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::case::source::FoundCase;

/// How often, and in which ways, each case is tried. With an agent, hooks are replayed as well.
#[derive(Clone, Copy)]
pub struct Study<'a> {
    pub runner: &'a Runner<'a>,
    /// How many times a case is run besides the first, to see whether it is flaky.
    pub repeats: usize,
    /// Whether a green case is run in its variations too.
    pub vary: bool,
}

impl<'a> Study<'a> {
    pub fn once(runner: &'a Runner<'a>) -> Self {
        Self { runner, repeats: 0, vary: false }
    }

    /// Compiles and tries one case. An eval is left out, and gives `None`.
    pub fn case(&self, entry: &FoundCase) -> Option<CaseResult> {
        let case = entry.compile();
        if case.as_ref().is_ok_and(|case| case.eval().is_some()) {
            return None;
        }
        Some(self.compiled(entry, case))
    }

    pub fn compiled(&self, entry: &FoundCase, case: Result<Case, Vec<Diagnostic>>) -> CaseResult {
        let target = entry.suite.as_ref().ok().and_then(|suite| self.runner.target_of(suite));
        let started = Instant::now();
        let results = match case {
            Ok(case) if case.suite.missing.is_empty() => Ok(self.results(case)),
            Ok(case) => Err(case.suite.missing.clone()),
            Err(problems) => Err(problems),
        };
        CaseResult { target, elapsed: started.elapsed(), results }
    }

    /// Studies `entries` in parallel, and gives each result to `then` as soon as it is there.
    pub fn each<'e, T: Send>(
        &self,
        entries: &'e [FoundCase],
        then: impl Fn(&'e FoundCase, Option<CaseResult>) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let units = self.units(entries);
        let done = self.runner.each_of(&units, entries.len(), |unit| self.unit(unit, &then))?;
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    fn results(&self, case: Case) -> Results {
        let mut results = repeat::repeated(self.runner, case, self.repeats);
        if self.vary && !results.status().is_red() {
            let alone = |cases: &[&Case]| {
                cases.iter().map(|case| Some(self.runner.execute(case))).collect()
            };
            vary::add_variations(self.runner, &mut [&mut results], alone);
        }
        replay::add_replays(self.runner, &mut results);
        results
    }
}
