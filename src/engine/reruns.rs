//! Several trials of one case, and what is concluded from them: repeats, variations and replays.

use std::time::Instant;

use super::{CaseResult, Engine, Results, repeat, replay, vary};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::case::source::FoundCase;

/// How each case is tried besides once. With an agent's program, its hooks are replayed as well.
#[derive(Clone, Copy, Default)]
pub struct Reruns {
    /// How many times it is run again, to see whether it is flaky.
    pub repeats: usize,
    /// Whether a green case is run in its variations too.
    pub vary: bool,
    /// Whether the trial of a variation is kept even if it simply passed.
    pub keeps_all: bool,
}

impl Engine {
    /// Compiles and tries one case.
    pub fn run(&self, entry: &FoundCase, reruns: Reruns) -> CaseResult {
        self.run_compiled(entry, entry.compile(), reruns)
    }

    /// The same, but an eval is left out.
    pub fn run_unless_eval(&self, entry: &FoundCase, reruns: Reruns) -> Option<CaseResult> {
        self.run_compiled_unless_eval(entry, entry.compile(), reruns)
    }

    pub(super) fn run_compiled_unless_eval(
        &self,
        entry: &FoundCase,
        case: Result<Case, Vec<Diagnostic>>,
        reruns: Reruns,
    ) -> Option<CaseResult> {
        let is_eval = case.as_ref().is_ok_and(|case| case.eval().is_some());
        (!is_eval).then(|| self.run_compiled(entry, case, reruns))
    }

    fn run_compiled(
        &self,
        entry: &FoundCase,
        case: Result<Case, Vec<Diagnostic>>,
        reruns: Reruns,
    ) -> CaseResult {
        let target = entry.suite.as_ref().ok().and_then(|suite| self.target_of(suite));
        let started = Instant::now();
        let results = case.and_then(|case| {
            case.suite.require_programs()?;
            let mut results = repeat::repeated(self, case, reruns.repeats);
            self.follow_up(vec![&mut results], reruns);
            Ok(results)
        });
        CaseResult { target, elapsed: started.elapsed(), results }
    }

    /// Adds the variations and the replays to cases that have run as they are written.
    pub(super) fn follow_up(&self, mut all: Vec<&mut Results>, reruns: Reruns) {
        if reruns.vary {
            let green = all
                .iter_mut()
                .map(|results| &mut **results)
                .filter(|results| !results.status().is_red());
            vary::add_variations(self, &mut Vec::from_iter(green), reruns.keeps_all);
        }
        for results in all {
            replay::add_replays(self, results);
        }
    }
}
