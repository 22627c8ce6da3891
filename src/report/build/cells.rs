//! Puts one case's conclusions, and the commands behind them, into words.

use std::collections::HashSet;

use super::extra;
use super::premises::Premises;
use crate::base::diagnostic::{Diagnostic, Excerpt, Label, Span, clip};
use crate::case::Stage;
use crate::case::source::RowOrigin;
use crate::checks::{Action, Assertion, Block, Mismatch, Status, Surface, Xfail};
use crate::engine::{
    Agreement, CommandRecord, Conclusion, Coverage, Evidence, Phase, Place, Raised, Results,
    RuleCoverage, Topic, Trial, Warning,
};
use crate::report::data::{
    AssertionReport, CaseReport, DoubtReport, RuleUse, Transcript, XfailReport,
};
use crate::workspace::{Variation, shell_word};

/// The most findings of a failed check that a report lists.
const MOST_FINDINGS: usize = 30;

pub struct Builder<'a> {
    results: &'a Results,
    row: Option<RowOrigin>,
    premises: Premises,
    /// By their ids.
    blocks: Vec<(&'a Stage, &'a Block)>,
    /// Where each trial's commands start among the case's.
    first_commands: Vec<usize>,
    /// The cells in which a trial's stop has been explained.
    explained: HashSet<(usize, Surface)>,
}

impl<'a> Builder<'a> {
    pub fn new(results: &'a Results, row: Option<RowOrigin>) -> Self {
        let first_commands = results
            .trials
            .iter()
            .scan(0, |next, trial| Some(std::mem::replace(next, *next + trial.commands.len())));
        Self {
            results,
            row,
            premises: Premises::of(&results.case),
            blocks: results.case.staged_blocks().collect(),
            first_commands: first_commands.collect(),
            explained: HashSet::new(),
        }
    }

    pub fn fill(mut self, report: &mut CaseReport) {
        let Results { case, trials, conclusions, variations, unvaried, warnings, doubts } =
            self.results;
        report.description.clone_from(&case.description);
        report.tags.clone_from(&case.tags);
        report.source = self
            .row
            .as_ref()
            .and_then(|row| Some(self.premises.shown(row.source.as_ref()?)))
            .or_else(|| self.premises.source(case));
        report.config = self.premises.config(case);
        report.agent = case
            .blocks()
            .any(|block| block.action.surface() == Surface::Hook)
            .then_some(case.agent);
        report.variations.clone_from(variations);
        report.hook_times = trials[0].hook_times().collect();
        report.batch = trials[0].batch;
        report.alone = trials[0].alone;
        if !self.results.status().is_red() {
            let used = Coverage::of(self.results).into_rules().into_iter();
            report.rules = used
                .map(|RuleCoverage { rule, fires, quiet, fixed, .. }| RuleUse {
                    rule,
                    fires,
                    quiet,
                    fixed,
                })
                .collect();
        }
        report.unvaried.clone_from(unvaried);
        report.replays = self.results.replays();
        report.warnings = warnings.iter().map(Warning::to_string).collect();
        report.doubts = doubts.iter().map(|raised| self.doubt(raised)).collect();
        report
            .warnings
            .extend(report.doubts.iter().filter(|doubt| !doubt.fails).map(DoubtReport::to_string));
        report.workspace =
            self.results.trial().workspace.as_ref().map(|path| path.display().to_string());
        report.commands = trials
            .iter()
            .flat_map(|trial| &trial.commands)
            .map(|command| self.transcript(command))
            .collect();
        self.add_findings(&mut report.commands);
        let mut introduced = HashSet::new();
        for conclusion in conclusions {
            let (stage, block) = self.blocks[conclusion.topic.block().0];
            // A law that nobody asked for and that could not be tried is not claimed at all.
            let is_implied = matches!(conclusion.topic, Topic::Assertion(id) if block.assertion(id).is_some_and(|own| own.is_implied));
            if is_implied && conclusion.status == Status::NotCovered {
                continue;
            }
            let mut assertion = self.assertion(conclusion, stage, block);
            assertion.file.take_if(|file| **file == report.file);
            if introduced.insert(block.id) {
                assertion.input = self.premises.input(block);
                let answer =
                    self.results.trial().block(block.id).and_then(|it| it.seen.answer.as_ref());
                assertion.decided_by = answer.and_then(|answer| self.premises.grounds(answer));
            }
            let cell = report.surfaces.entry(block.action.surface()).or_default();
            if let Some(Agreement::Flaky { .. }) = conclusion.agreement {
                cell.remark("flaky");
            } else if let Topic::Completion(_) = conclusion.topic {
                cell.remark("inconclusive");
            } else if let Some(variation) = assertion.variation {
                cell.remark(&variation.to_string());
            } else if let Topic::Doubt(..) = conclusion.topic {
                cell.remark("doubt");
            }
            cell.assertions.push(assertion);
        }
        if case.eval().is_some_and(|(_, task)| task.grading.is_capability) {
            report.surfaces.entry(Surface::Agent).or_default().remark("capability");
        }
    }

    /// The findings of a failed check go with the command whose output they were read from.
    fn add_findings(&self, commands: &mut [Transcript]) {
        for (trial, first) in self.results.trials.iter().zip(&self.first_commands) {
            for (observed, (_, block)) in trial.blocks.iter().zip(&self.blocks) {
                let has_failed = observed.verdicts.iter().any(|verdict| verdict.status.is_red());
                let findings = observed
                    .seen
                    .findings
                    .as_ref()
                    .filter(|_| has_failed && matches!(block.action, Action::Check(_)));
                let main = observed.commands.clone().find(|&at| {
                    trial.commands.get(at).is_some_and(|command| command.phase == Phase::Main)
                });
                if let Some((findings, at)) = findings.zip(main) {
                    let shown = findings
                        .list
                        .iter()
                        .take(MOST_FINDINGS)
                        .map(|one| clip(&one.to_string(), 400).into_owned());
                    let more =
                        findings.list.len().checked_sub(MOST_FINDINGS + 1).map(|more| {
                            format!("and {} more, which are in the raw report", more + 1)
                        });
                    commands[first + at].findings = Some(shown.chain(more).collect());
                }
            }
        }
    }

    fn doubt(&self, raised: &Raised) -> DoubtReport {
        let block = self.blocks[raised.block.0].1;
        let mut report = DoubtReport::new(&raised.doubt, Some(&block.span));
        if let Some(variation) = raised.variation {
            report.problem.message += &format!(", in the variation {variation}");
        }
        DoubtReport { fails: raised.is_red, surface: Some(block.action.surface()), ..report }
    }

    fn assertion(
        &mut self,
        conclusion: &Conclusion,
        stage: &Stage,
        block: &Block,
    ) -> AssertionReport {
        let written = match conclusion.topic {
            Topic::Assertion(id) => block.assertion(id),
            _ => None,
        };
        let (key, span) = match &conclusion.topic {
            Topic::Assertion(_) => written.map_or(("", &block.span), |one| (one.key.0, &one.span)),
            Topic::Doubt(..) => ("doubt", &block.span),
            Topic::LastSteps(_) => ("steps", &block.span),
            Topic::Replay(_) => ("replay", &block.span),
            Topic::Rubric(_, span) => ("rubric", span),
            Topic::Completion(_) => ("trials", &block.span),
            Topic::Budget(_) => ("budget", &block.span),
        };
        let mut report = AssertionReport {
            stage: stage.name.clone(),
            key: key.to_owned(),
            asserts: self.premises.statement(&conclusion.topic, written),
            line: span.line(),
            file: file_of(span),
            status: conclusion.status,
            subject: block.subject.clone(),
            xfail: conclusion.xfail.as_deref().map(xfail_report).map(Box::new),
            ..AssertionReport::default()
        };
        match (&conclusion.evidence, &conclusion.topic) {
            (Evidence::Stated(problem), _) => report.problem.clone_from(problem),
            (&Evidence::Trial(index), Topic::Doubt(_, doubt)) => {
                let (trial, first) = (&self.results.trials[index], self.first_commands[index]);
                let commands = trial
                    .block(block.id)
                    .map(|observed| observed.commands.clone())
                    .unwrap_or_default();
                report.variation = trial.conditions.variation;
                report.problem = Some(Box::new(doubt.diagnostic(Some(span))));
                report.commands =
                    commands.filter(|&at| at < trial.commands.len()).map(|at| first + at).collect();
            }
            (&Evidence::Trial(index), _) => self.add_evidence(&mut report, index, block, written),
        }
        if let (Some(Variation::Spelt(kind)), Some(problem)) =
            (report.variation, &mut report.problem)
            && let Some(command) = block.spelt(kind)
        {
            problem.notes.push(Label::Note.note(format!(
                "the command was spelt:{}{command}",
                if command.contains('\n') { '\n' } else { ' ' }
            )));
        }
        if let (&Evidence::Trial(index), Some(problem)) =
            (&conclusion.evidence, &mut report.problem)
        {
            problem
                .notes
                .extend(self.results.trials[index].variant.iter().map(|how| Label::Note.note(how)));
        }
        if let Some(agreement) = &conclusion.agreement {
            add_agreement(&mut report, agreement, span);
        }
        if let Some(row) = &self.row {
            // A native test says it in its own words, or in a snapshot elsewhere.
            let wanted = written.and_then(|one| one.claim.entry()).filter(|_| row.is_native);
            if let Some((wanted, problem)) = wanted.zip(report.problem.as_deref_mut()) {
                problem.notes.insert(0, Label::Expected.note(clip(&wanted.to_string(), 2_000)));
            }
            place_at_row(&mut report, row, span);
        }
        report
    }

    fn add_evidence(
        &mut self,
        report: &mut AssertionReport,
        index: usize,
        block: &Block,
        written: Option<&Assertion>,
    ) {
        let trial = &self.results.trials[index];
        report.variation = trial.conditions.variation;
        if let Some(assertion) = written
            && trial.block(block.id).is_some()
        {
            add_verdict(report, trial, block, assertion);
        } else if let Some(stop) = &trial.stop {
            if written.is_none() {
                report.stage = self.stage_of(stop.place);
                report.line = stop.span.as_ref().map_or(1, Span::line);
                report.subject.clear();
            }
            if self.explained.insert((index, block.action.surface())) {
                report.problem = Some(Box::new(stop.diagnostic()));
                report.commands =
                    stop.commands.clone().take_while(|at| *at < trial.commands.len()).collect();
            }
        }
        for command in &mut report.commands {
            *command += self.first_commands[index];
        }
    }

    fn transcript(&self, command: &CommandRecord) -> Transcript {
        // The target goes by its name, so that a report does not depend on where it is installed.
        let program = match &self.results.case.suite.profile {
            Some(profile) if profile.bin.as_ref() == Some(&command.program) => {
                shell_word(&profile.name)
            }
            _ => shell_word(&command.program.to_string_lossy()),
        };
        let when = if command.phase == Phase::SecondRun { " on the second run" } else { "" };
        Transcript {
            stage: self.stage_of(command.place),
            surface: match command.place {
                Place::Block(id) => Some(self.blocks[id.0].1.action.surface()),
                Place::Setup | Place::Steps(_) => None,
            },
            command: command.args.iter().fold(program, |line, arg| line + " " + &shell_word(arg)),
            ending: format!("{}{when}", command.ending),
            duration_ms: command.elapsed.as_millis() as u64,
            findings: None,
            stdout: command.stdout.to_string(),
            stderr: command.stderr.to_string(),
            repeat: command.repeat.clone(),
        }
    }

    fn stage_of(&self, place: Place) -> String {
        match place {
            Place::Setup => String::new(),
            Place::Steps(index) => self.results.case.stages[index].name.clone(),
            Place::Block(id) => self.blocks[id.0].0.name.clone(),
        }
    }
}

/// Adds what is wrong with an assertion that was judged, and the commands that show it.
fn add_verdict(report: &mut AssertionReport, trial: &Trial, block: &Block, assertion: &Assertion) {
    let (Some(observed), Some(verdict)) = (trial.block(block.id), trial.verdict(assertion.id))
    else {
        return;
    };
    let problem = match (&verdict.mismatch, &verdict.xfail) {
        (None, None) => return,
        (None, Some(xfail)) => stale_xfail(assertion, xfail),
        (Some(Mismatch::Extra(extra)), _) => match extra::problem(assertion, extra, observed) {
            Some(problem) => problem,
            None => return,
        },
        (Some(mismatch), _) => {
            let explanation = mismatch.explain();
            report.diff = explanation.diff;
            Diagnostic {
                notes: explanation.notes,
                ..Diagnostic::at(&assertion.span, explanation.message)
            }
        }
    };
    report.problem = Some(Box::new(problem));
    let is_relevant =
        |command: &CommandRecord| command.phase.bears_on(&assertion.claim, &block.action);
    report.commands = observed
        .commands
        .clone()
        .filter(|&at| trial.commands.get(at).is_some_and(is_relevant))
        .collect();
}

fn file_of(span: &Span) -> Option<Box<str>> {
    Some(span.source().path().to_string_lossy().into())
}

fn stale_xfail(assertion: &Assertion, xfail: &Xfail) -> Diagnostic {
    let (key, line) = (assertion.key, assertion.span.line());
    Diagnostic::at(
        &xfail.span,
        format!("`{key}` on line {line} passes, though this xfail expects it to fail"),
    )
    .help(format!("remove the xfail at {}, or list what still fails under its `only`", xfail.span))
}

fn add_agreement(report: &mut AssertionReport, agreement: &Agreement, span: &Span) {
    match agreement {
        Agreement::Flaky { status, alike, runs } => {
            let line = span.source().span(span.source().line_start(report.line)..usize::MAX);
            let problem = report
                .problem
                .get_or_insert_with(|| Box::new(Diagnostic::at(&line, "its result varies")));
            problem
                .notes
                .push(Label::Flaky.note(format!("it was `{status}` in {alike} of {runs} runs")));
        }
        Agreement::Sampled { holding, completed, kept_in } => {
            if let Some(problem) = &mut report.problem {
                let note = format!(
                    "it holds in {holding} of {completed}; this one is kept in {}",
                    kept_in.display()
                );
                problem.notes.push(Label::Trials.note(note));
            }
        }
    }
}

fn xfail_report(xfail: &Xfail) -> XfailReport {
    XfailReport {
        reason: xfail.reason.clone(),
        line: xfail.span.line(),
        issue: xfail.issue.clone(),
    }
}

/// What `defaults` assert is shown at the row that it failed in, beside that row's source.
fn place_at_row(report: &mut AssertionReport, row: &RowOrigin, written: &Span) {
    let is_shared = row.shares(written) && row.source.is_some();
    if is_shared {
        (report.line, report.file) = (row.span.line(), file_of(&row.span));
    }
    let Some(problem) = report.problem.as_deref_mut() else { return };
    if is_shared && problem.at.as_ref().is_some_and(|at| at.line == written.line()) {
        problem.at = Some(Box::new(Excerpt::of(&row.span)));
        problem.notes.insert(
            0,
            Label::Note.note(format!(
                "line {} asserts `{}` of every row",
                written.line(),
                report.key
            )),
        );
    }
    let shown = problem.at.as_ref().map(|at| at.text.as_str()).unwrap_or_default();
    if let Some(source) = row.source.as_ref().filter(|source| !shown.contains(source.trim_end())) {
        problem.notes.push(Label::Source.note(clip(source, 2_000)));
    }
}
