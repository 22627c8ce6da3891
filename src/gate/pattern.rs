//! Regular expressions as profiles and cases write them.

use regex::{Regex, RegexBuilder};

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::Text;

/// A regular expression in which `^` and `$` match at each line.
pub fn pattern(text: &Text, problems: &mut Diagnostics) -> Option<Regex> {
    let built = RegexBuilder::new(text).multi_line(true).crlf(true).build();
    let report = |error: regex::Error| {
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        problems.error(
            text,
            format!("invalid regular expression: {reason}"),
            "the syntax is that of Rust's regex crate; single quotes keep backslashes",
        );
    };
    built.map_err(report).ok()
}
