//! An audit for a terminal.

use super::matrix::blank_table;
use super::{line, warnings};
use crate::base::diagnostic::{clip, count};
use crate::engine::RuleCoverage;
use crate::tools::audit::Audit;

/// With more rules than this that no case touches, they are named in a line and not in rows.
const MOST_UNTOUCHED_ROWS: usize = 30;

pub fn audit(audit: &Audit) -> String {
    let mut text = warnings(audit.missed.iter().map(|missed| &missed.diagnostic));
    let (touched, untouched): (Vec<&RuleCoverage>, Vec<_>) =
        audit.rules.iter().partition(|rule| rule.fires || rule.quiet);
    let is_abridged = untouched.len() > MOST_UNTOUCHED_ROWS;
    let mut table = blank_table(["target", "rule", "fires", "quiet", "fixed"].map(str::to_owned));
    for rule in if is_abridged { touched } else { audit.rules.iter().collect() } {
        table.add_row([line(&rule.target), line(&rule.rule)].into_iter().chain(
            [rule.fires, rule.quiet, rule.fixed].map(|is| if is { "yes" } else { "no" }.to_owned()),
        ));
    }
    if !table.is_empty() {
        text += &format!("Rule coverage\n{table}\n");
    }
    if is_abridged {
        let names = untouched.iter().map(|rule| rule.rule.as_str()).collect::<Vec<_>>().join(", ");
        text += &format!(
            "No case touches {}: {} (--format json has them all)\n",
            count(untouched.len(), "rule"),
            line(&clip(&names, 200))
        );
    }
    let Some(score) = audit.score else {
        return format!(
            "{text}\nNo score: the suite has no passing check, fix, context or hook to sabotage\n"
        );
    };
    // Rounded down, so that a miss never shows as a perfect score.
    format!(
        "{text}\nScore {:.2}: the suite notices {} of {}\n",
        (score * 100.0).floor() / 100.0,
        audit.caught,
        count(audit.sabotages, "sabotage")
    )
}

/// What `--all-rules` objects to.
pub fn untested_rules(audit: &Audit) -> String {
    let lack = |rule: &RuleCoverage| match (rule.fires, rule.quiet) {
        (false, false) => "has no case",
        (false, true) => "never fires",
        (true, _) => "is never quiet",
    };
    let untested = Vec::from_iter(audit.untested());
    let mut text = format!("\nNot fully tested: {}\n", count(untested.len(), "rule"));
    for rule in untested.iter().take(MOST_UNTOUCHED_ROWS) {
        text += &format!("  {} {}\n", line(&rule.rule), lack(rule));
    }
    if let Some(more @ 1..) = untested.len().checked_sub(MOST_UNTOUCHED_ROWS) {
        text += &format!("  and {more} more, which --format json lists\n");
    }
    text
}
