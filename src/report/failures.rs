//! What went wrong in each red case, in full.

use std::collections::HashSet;

use annotate_snippets::Level;

use super::grid::Grid;
use super::snippet;
use super::style::{self, diff_block, line, quote_block};
use crate::diagnostic::Label;
use crate::outcome::{AssertionReport, CaseReport, Law, Report, Status, Surface, Transcript};

/// The most failures that are shown for one case. The JSON report has them all.
const MOST_SHOWN: usize = 50;

/// Why cases did not compile. A suite's problem is shown once, not for each of its cases.
pub fn invalid_cases(report: &Report) -> String {
    let mut seen = HashSet::new();
    let all = report.cases.iter().flat_map(|case| &case.invalid);
    snippet::diagnostics(all.filter(|one| {
        seen.insert((&one.message, one.at.as_ref().map(|at| (&at.file, at.line, at.column))))
    }))
}

pub fn failures(report: &Report) -> String {
    let names = Grid::of(report);
    report.cases.iter().map(|case| of_case(&names.name(case), case)).collect()
}

/// Warnings, and the workspaces that were kept.
pub fn notices(report: &Report) -> String {
    let (names, warning) = (Grid::of(report), style::of(Status::ExpectedFail));
    let of_cases = report.cases.iter().flat_map(|case| {
        case.warnings.iter().map(|text| format!("{}: {text}", names.name(case))).collect::<Vec<_>>()
    });
    let warnings = of_cases
        .chain(report.warnings.iter().cloned())
        .map(|text| format!("{warning}warning{warning:#}: {}\n", line(&text)));
    let kept = report.cases.iter().filter_map(|case| {
        Some(format!("kept: {}: {}\n", line(&names.name(case)), line(case.workspace.as_ref()?)))
    });
    warnings.chain(kept).collect()
}

/// The red assertions that carry a problem, in the order in which they ran. An error that cut
/// several surfaces off is among them once.
pub fn red_assertions(case: &CaseReport) -> Vec<(Surface, &AssertionReport)> {
    let all = case.surfaces.iter().flat_map(|(surface, cell)| {
        cell.assertions.iter().map(move |assertion| (*surface, assertion))
    });
    let mut red: Vec<_> = all
        .filter(|(_, assertion)| assertion.status.is_red() && assertion.problem.is_some())
        .collect();
    let ran_for = |assertion: &AssertionReport| {
        assertion.commands.last().and_then(|&index| case.commands.get(index)?.surface)
    };
    red.sort_by_key(|(surface, assertion)| {
        let is_error = assertion.status == Status::Error;
        (
            is_error,
            assertion.commands.first().copied().unwrap_or(usize::MAX),
            is_error && ran_for(assertion) != Some(*surface),
            !Law::named(&assertion.key).is_some_and(Law::is_cause),
            assertion.line,
        )
    });
    red.dedup_by(|(_, later), (_, earlier)| {
        later.status == Status::Error
            && later.variation == earlier.variation
            && later.problem == earlier.problem
    });
    red
}

pub fn of_case(name: &str, case: &CaseReport) -> String {
    of_assertions(name, case, &red_assertions(case))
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
        + &of_assertions(name, case, &own.map(|one| (surface, one)).collect::<Vec<_>>())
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
        .map(|command| if with_output { transcript(command) } else { timed(command) })
        .collect()
}

fn of_assertions(name: &str, case: &CaseReport, red: &[(Surface, &AssertionReport)]) -> String {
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
                .map(transcript),
        );
        text.extend(case.rerun.iter().map(|command| snippet::note(&Label::Rerun.note(command))));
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
    let is_law = assertion.status == Status::Fail && Law::named(&assertion.key).is_some();
    let label = if is_law {
        format!("`{}`: {}", assertion.key, problem.message)
    } else {
        problem.message.clone()
    };
    let level = Level::ERROR.with_name(assertion.status.to_string());
    snippet::render(level, title.trim_end(), problem.at.as_deref(), Some(&label), &problem.notes)
        + &diff_block(assertion.diff.as_deref().unwrap_or_default())
}

pub fn transcript(command: &Transcript) -> String {
    let heading = format!("{}  ({})", command.command.trim_end(), command.ending);
    let mut text = snippet::note(&Label::Command.note(heading));
    for (stream, output) in [("stdout", &command.stdout), ("stderr", &command.stderr)] {
        if !output.is_empty() {
            text += &format!("     {stream}:\n{}", quote_block(output));
        }
    }
    // Verbatim and on a line of its own, so that it can be pasted.
    text + &command
        .repeat
        .iter()
        .map(|repeat| format!("   = repeat it with:\n     {}\n", style::inert(repeat)))
        .collect::<String>()
}
