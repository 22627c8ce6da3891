//! What went wrong in each red case, in full.

use std::collections::HashSet;

use annotate_snippets::Level;

use super::budget::{Allowance, excerpt, first};
use super::causes::{by_cause, red_assertions};
use super::data::{AssertionReport, CaseReport, Report, Transcript};
use super::grid::Grid;
use super::style::{diff_block, line, quote_block};
use super::{snippet, style};
use crate::base::diagnostic::{Label, clip, count};
use crate::checks::{Status, Surface, laws};

/// The most failures that are shown for one case. The JSON report has them all.
const MOST_SHOWN: usize = 50;
/// The most entries of any list that goes with the matrix.
pub const MOST_LISTED: usize = 500;
/// The bytes that the failures of one run may take in a terminal.
const ROOM: usize = 4 << 20;
/// How much of a command's output is shown, and how much if its findings are shown too.
const OUTPUT: usize = 8 << 10;
const RAW_REPORT: usize = 1 << 10;

/// Why cases did not compile. A suite's problem is shown once, not for each of its cases.
pub fn invalid_cases(report: &Report) -> String {
    let mut seen = HashSet::new();
    let all = report.cases.iter().flat_map(|case| &case.invalid);
    let distinct = all.filter(|one| {
        seen.insert((&one.message, one.at.as_ref().map(|at| (&at.file, at.line, at.column))))
    });
    first(
        distinct.map(|one| snippet::diagnostics([one])),
        MOST_LISTED,
        "`gateproof validate` on fewer cases shows them",
    )
}

/// How much of a command's output goes with a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Excerpt,
    Whole,
}

pub fn failures(report: &Report) -> String {
    failures_at(report, Length::Excerpt)
}

pub fn failures_at(report: &Report, length: Length) -> String {
    let (names, groups) = (Grid::of(report), by_cause(report));
    let mut room =
        Allowance::new(if length == Length::Whole { usize::MAX / 2 } else { ROOM }, groups.len());
    let mut text = String::new();
    for (index, group) in groups.iter().enumerate() {
        let Some(shown) = room.take(|| of_group(&names, group, length)) else {
            let left = groups[index..].iter().map(Vec::len).sum();
            return format!(
                "{text}There is no room for {}; --json has them, and --filter runs some alone.\n\n",
                count(left, "more red case")
            );
        };
        text += &shown;
    }
    text
}

/// The failures of the first case, and the names of those that have the same.
pub fn of_group(names: &Grid<'_>, group: &[&CaseReport], length: Length) -> String {
    let text = of_assertions(&names.name(group[0]), group[0], &red_assertions(group[0]), length);
    if group.len() == 1 {
        return text;
    }
    let place = |case: &&CaseReport| {
        let at = red_assertions(case).first().map_or(1, |(_, assertion)| assertion.line);
        format!(
            "     {}\n",
            line(&format!("{} ({}:{at})", clip(&names.name(case), 200), case.file))
        )
    };
    let others = first(group[1..].iter().map(place), 20, "the matrix lists them");
    format!(
        "{}\n   = the same in {}:\n{others}\n",
        text.trim_end_matches('\n'),
        count(group.len() - 1, "more case")
    )
}

/// Warnings, and the workspaces that were kept.
pub fn notices(report: &Report) -> String {
    let (names, warning) = (Grid::of(report), style::of(Status::ExpectedFail));
    let of_cases = report.cases.iter().flat_map(|case| {
        case.warnings.iter().map(|text| format!("{}: {text}", names.name(case))).collect::<Vec<_>>()
    });
    let warnings = of_cases
        .chain(report.warnings.iter().cloned())
        .map(|text| format!("{warning}warning{warning:#}: {}\n", line(&clip(&text, 2_000))));
    let kept = report.cases.iter().filter_map(|case| {
        Some(format!("kept: {}: {}\n", line(&names.name(case)), line(case.workspace.as_ref()?)))
    });
    first(warnings, MOST_LISTED, "--json has them") + &first(kept, MOST_LISTED, "--json has them")
}

/// All that explains one cell's being red.
pub fn of_cell(name: &str, case: &CaseReport, surface: Surface) -> String {
    let own = case
        .surfaces
        .get(&surface)
        .into_iter()
        .flat_map(|cell| &cell.assertions)
        .filter(|one| one.status.is_red() && one.problem.is_some());
    snippet::diagnostics(&case.invalid)
        + &of_assertions(
            name,
            case,
            &own.map(|one| (surface, one)).collect::<Vec<_>>(),
            Length::Excerpt,
        )
}

/// Each command of the case with its time, or with its output.
pub fn commands(case: &CaseReport, with_output: bool) -> String {
    let timed = |command: &Transcript| {
        format!(
            "{:>7} ms  {}  ({})\n",
            command.duration_ms,
            line(&command.command),
            line(&command.ending)
        )
    };
    case.commands
        .iter()
        .map(
            |command| {
                if with_output { transcript(command, Length::Excerpt) } else { timed(command) }
            },
        )
        .collect()
}

fn of_assertions(
    name: &str,
    case: &CaseReport,
    red: &[(Surface, &AssertionReport)],
    length: Length,
) -> String {
    let shown = &red[..red.len().min(MOST_SHOWN)];
    let mut text = String::new();
    for block in shown.chunk_by(|(_, a), (_, b)| a.commands == b.commands) {
        let problems: Vec<_> = block
            .iter()
            .map(|(surface, assertion)| of_assertion(name, case, *surface, assertion))
            .collect();
        text += &problems.join("\n");
        text.extend(
            block[0]
                .1
                .commands
                .iter()
                .filter_map(|&index| case.commands.get(index))
                .map(|command| transcript(command, length)),
        );
        text.extend(case.rerun.iter().map(|command| snippet::to_paste("rerun", command)));
        text.push('\n');
    }
    if red.len() > shown.len() {
        text += &format!(
            "{}: {} more failures are not shown; --json has them all\n\n",
            line(name),
            red.len() - shown.len()
        );
    }
    text
}

fn of_assertion(
    name: &str,
    case: &CaseReport,
    surface: Surface,
    assertion: &AssertionReport,
) -> String {
    let Some(problem) = &assertion.problem else { return String::new() };
    let command = assertion.commands.last().and_then(|&index| case.commands.get(index));
    let title = match command {
        // What cut the assertion off was not its own block.
        Some(command) if command.surface.is_none() && command.stage.is_empty() => name.to_owned(),
        Some(command) if command.surface.is_none() => format!("{name}, stage {:?}", command.stage),
        None if assertion.status == Status::Error && problem.at.is_none() => name.to_owned(),
        _ => format!("{name}, stage {:?}, {surface} {}", assertion.stage, assertion.subject),
    };
    let title = assertion
        .variation
        .iter()
        .fold(title, |title, variation| format!("{title}, in the variation {variation}"));
    let is_law = assertion.status == Status::Fail && laws::switch(&assertion.key).is_some();
    let label = if is_law {
        format!("`{}`: {}", assertion.key, problem.message)
    } else {
        problem.message.clone()
    };
    let level = Level::ERROR.with_name(assertion.status.to_string());
    snippet::render(level, title.trim_end(), problem.at.as_deref(), Some(&label), &problem.notes)
        + &diff_block(assertion.diff.as_deref().unwrap_or_default())
}

pub fn transcript(command: &Transcript, length: Length) -> String {
    let heading = format!(
        "{}  ({})",
        style::pasteable(&clip(command.command.trim_end(), OUTPUT)),
        command.ending
    );
    let mut text = snippet::note(&Label::Command.note(heading));
    match command.findings.as_deref() {
        Some([]) => text += "     no finding was read\n",
        Some(findings) => {
            text += &format!(
                "     findings:\n{}",
                quote_block(
                    &findings.iter().map(|one| one.replace('\n', "\\n") + "\n").collect::<String>()
                )
            )
        }
        None => {}
    }
    for (stream, output) in [("stdout", &command.stdout), ("stderr", &command.stderr)] {
        if !output.is_empty() {
            let is_read = command.findings.as_ref().is_some_and(|findings| !findings.is_empty());
            let limit = match length {
                Length::Whole => usize::MAX,
                Length::Excerpt if is_read => RAW_REPORT,
                Length::Excerpt => OUTPUT,
            };
            text += &format!(
                "     {stream}:\n{}",
                quote_block(&excerpt(
                    output,
                    limit,
                    "-v shows more, and --keep says how to repeat the command"
                ))
            );
        }
    }
    // Verbatim and on a line of its own, so that it can be pasted.
    text + &command
        .repeat
        .iter()
        .map(|repeat| format!("   = repeat it with:\n     {}\n", style::pasteable(repeat)))
        .collect::<String>()
}
