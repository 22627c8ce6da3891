//! Doubts about a whole case, and about the choice of cases.

use std::path::Path;

use crate::agents::AgentKind;
use crate::base::diagnostic::{Span, code_list, count, shortest, tidy};
use crate::checks::{Doubt, DoubtKind};
use crate::workspace::{RelPath, Variation};

pub fn nested_case(inner: &RelPath) -> Doubt {
    DoubtKind::NestedCase.because(format!("`{inner}` is one of this case's files, and is not run"))
}

pub fn not_varied(variations: &[Variation], written: &Span) -> Doubt {
    let message =
        format!("{} did not run: no file of the case can be varied so", code_list(variations));
    DoubtKind::NotVaried.because(message).at(written)
}

pub fn not_replayed(why: &str) -> Doubt {
    DoubtKind::NotReplayed.because(format!("the block was not replayed: {why}"))
}

pub fn batch_crash(how: &str, files: usize) -> Doubt {
    DoubtKind::BatchCrash.because(format!("given the files of {files} rows at once, the gate {how}; it does not crash on any of them alone"))
}

pub fn wrote_outside(path: &Path) -> Doubt {
    let path = shortest(path);
    DoubtKind::WroteOutside.because(format!(
        "{} changed while the case ran, and is no part of its workspace",
        path.display()
    ))
}

pub fn misnamed(file: &Path, meant: &str) -> Doubt {
    let file = tidy(file);
    DoubtKind::Misnamed
        .because(format!("{} is not read, since it is not called {meant}", file.display()))
}

pub fn dangling(link: &Path) -> Doubt {
    let link = tidy(link);
    DoubtKind::DanglingLink
        .because(format!("the link {} leads nowhere, so no case behind it is run", link.display()))
}

pub fn skipped_tests(tests: &[Span]) -> Option<Doubt> {
    let first = tests.first()?;
    let message = format!(
        "{} did not run, because of a skip or a rule that is off; the first is at {first}",
        count(tests.len(), "native test")
    );
    Some(DoubtKind::SkippedTests.because(message))
}

pub fn idle_flag(flag: &str) -> Doubt {
    DoubtKind::SelectsNothing.because(format!("{flag} selects no case"))
}

pub fn idle_program(agent: AgentKind) -> Doubt {
    DoubtKind::SelectsNothing.because(format!(
        "--agent {agent}=… replays nothing, since no case runs as it: add `--as {agent}`"
    ))
}
