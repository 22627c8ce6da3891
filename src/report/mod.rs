//! Renderers: data in, text out. Colours are ANSI escapes, which the caller strips where need be.

mod failures;
mod matrix;
mod snippet;
mod style;

pub use failures::{failures, invalid_cases, notices};
pub use matrix::{lines, summary, table};
pub use snippet::diagnostics;
pub use style::{line, quote_block};

use crate::outcome::Report;

pub fn json(value: &impl serde::Serialize) -> String {
    // Our reports are plain data with text keys, which always serialise.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// How rows are called: by name, and by suite too when there is more than one.
struct Names {
    has_many_suites: bool,
}

impl Names {
    fn of(report: &Report) -> Self {
        Self { has_many_suites: report.cases.array_windows().any(|[a, b]| a.suite != b.suite) }
    }

    fn case(&self, case: &crate::outcome::CaseReport) -> String {
        if self.has_many_suites {
            format!("{}/{}", case.suite, case.name)
        } else {
            case.name.clone()
        }
    }
}
