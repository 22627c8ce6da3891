//! The further executions of one case: repeats, variations and replays.

use super::{Model, Record, Runner};
use crate::diagnostic::{Diagnostic, Label, Span};
use crate::machine::Variation;
use crate::outcome::{AssertionReport, CaseReport, Status};
use crate::plan::Case;

impl Runner<'_> {
    /// Executes the case as often, and in as many ways, as the options ask.
    pub(super) fn execute_fully(
        &self,
        case: Case,
        model: Option<&dyn Model>,
        report: &mut CaseReport,
    ) -> Record {
        let pristine =
            (self.options.repeats > 0 || self.options.vary).then(|| (case.clone(), report.clone()));
        let record = self.execute(case, model, report);
        if let Some((case, blank)) = pristine {
            let run = |case: Case| {
                let mut report = blank.clone();
                self.execute(case, model, &mut report);
                // A run that was cut short says nothing about the case.
                (!self.is_interrupted()).then_some(report)
            };
            let repeats: Vec<_> =
                (0..self.options.repeats).map_while(|_| run(case.clone())).collect();
            mark_flaky(report, repeats, case.blocks().next().map(|block| &block.span));
            report.settle();
            let is_green = !report.status.is_red();
            for &variation in case.vary.iter().filter(|_| self.options.vary && is_green) {
                if let Some(varied) = case.varied(variation).and_then(run) {
                    add_variation(report, variation, varied, &case);
                }
            }
        }
        #[cfg(feature = "cli")]
        if let Some(agent) = self.options.agent.as_ref().filter(|_| model.is_none()) {
            self.replay(agent, &record, report);
        }
        record
    }
}

/// Fails each assertion that did not end alike in every run, showing the worst of the runs.
fn mark_flaky(report: &mut CaseReport, mut runs: Vec<CaseReport>, in_file: Option<&Span>) {
    let statuses = |run: &CaseReport| -> Vec<Vec<Status>> {
        run.surfaces
            .values()
            .map(|cell| cell.assertions.iter().map(|one| one.status).collect())
            .collect()
    };
    let all: Vec<_> = runs.iter().chain([&*report]).map(statuses).collect();
    if all.array_windows().all(|[a, b]| a == b) {
        return;
    }
    runs.push(std::mem::take(report));
    *report = runs
        .into_iter()
        .max_by_key(|run| {
            statuses(run).concat().into_iter().filter(|status| status.is_red()).count()
        })
        .unwrap_or_default();
    for (column, cell) in report.surfaces.values_mut().enumerate() {
        let mut is_flaky = false;
        for (row, assertion) in cell.assertions.iter_mut().enumerate() {
            let alike = all
                .iter()
                .filter(|run| {
                    run.get(column).and_then(|cell| cell.get(row)) == Some(&assertion.status)
                })
                .count();
            if alike < all.len() {
                let note =
                    format!("it was `{}` in {alike} of {} runs", assertion.status, all.len());
                assertion
                    .problem
                    .get_or_insert_with(|| {
                        Box::new(at_line(in_file, assertion.line, "its result varies"))
                    })
                    .notes
                    .push(Label::Flaky.note(note));
                (assertion.status, is_flaky) = (Status::Fail, true);
            }
        }
        if is_flaky {
            cell.remark("flaky");
        }
    }
}

fn at_line(in_file: Option<&Span>, line: usize, message: &str) -> Diagnostic {
    let start_of = |span: &Span| span.source().span(span.source().line_start(line)..usize::MAX);
    Diagnostic::maybe_at(in_file.map(start_of).as_ref(), message)
}

/// Adds what did not simply pass in the variation.
fn add_variation(report: &mut CaseReport, variation: Variation, varied: CaseReport, case: &Case) {
    let xfails = case
        .blocks()
        .flat_map(|block| &block.assertions)
        .filter_map(|assertion| assertion.xfail.as_ref());
    let tied_lines: Vec<_> =
        xfails.filter(|xfail| !xfail.vary.is_empty()).map(|xfail| xfail.span.line()).collect();
    // An xfail of the plain case has been reported once, and promises nothing about a variation.
    let is_news = |one: &AssertionReport| match one.status {
        Status::Fail | Status::Error => true,
        Status::ExpectedFail | Status::UnexpectedPass => {
            one.xfail.as_ref().is_some_and(|xfail| tied_lines.contains(&xfail.line))
        }
        Status::Pass | Status::NotCovered => false,
    };
    let (offset, mut has_news) = (report.commands.len(), false);
    for (surface, cell) in varied.surfaces {
        for mut assertion in cell.assertions.into_iter().filter(is_news) {
            assertion.variation = Some(variation);
            assertion.commands.iter_mut().for_each(|index| *index += offset);
            let cell = report.surfaces.entry(surface).or_default();
            cell.remark(&variation.to_string());
            cell.assertions.push(assertion);
            has_news = true;
        }
    }
    report.variations.push(variation);
    report.commands.extend(varied.commands.into_iter().filter(|_| has_news));
    report.warnings.extend(
        varied
            .workspace
            .map(|path| format!("the workspace of the variation {variation} is kept at {path}")),
    );
}
