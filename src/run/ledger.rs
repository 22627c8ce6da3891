//! Writes a case's verdicts and commands into its report as they happen.

use std::fmt::Write as _;
use std::sync::Arc;

use super::observer::Phase;
use crate::diagnostic::{Diagnostic, Excerpt, Label, Span};
use crate::machine::{Launch, Machine, Ran, shell_word};
use crate::outcome::{
    AssertionReport, CaseReport, Fault, Status, Surface, Transcript, Verdict, XfailReport,
};
use crate::plan::{Assertion, Block, Case, Stage};

/// How much of each stream is kept where something went wrong, and where nothing did.
const FULL_OUTPUT: usize = 256 << 10;
const BRIEF_OUTPUT: usize = 2 << 10;

/// An error that ends the case, and where it happened.
pub struct Stop {
    pub fault: Box<Fault>,
    pub span: Option<Span>,
    pub stage: Option<String>,
    /// `None` for a step.
    pub surface: Option<Surface>,
    pub commands: Vec<(Phase, Arc<Ran>)>,
}

impl Stop {
    pub fn before_stages(fault: Fault, span: Option<&Span>) -> Self {
        Self {
            fault: fault.into(),
            span: span.cloned(),
            stage: None,
            surface: None,
            commands: Vec::new(),
        }
    }

    fn diagnostic(&self) -> Diagnostic {
        let is_step = self.stage.is_some() && self.surface.is_none();
        let message = format!("{}{}", if is_step { "a step failed: " } else { "" }, self.fault);
        let mut diagnostic = Diagnostic::maybe_at(self.span.as_ref(), message);
        if let Fault::Unreadable(unreadable) = &*self.fault {
            let line = Excerpt::of(&unreadable.profile).text;
            diagnostic =
                diagnostic.note(Label::Profile, format!("{}: {}", unreadable.profile, line.trim()));
        }
        diagnostic
    }
}

pub struct Ledger<'a> {
    case: &'a Case,
    report: &'a mut CaseReport,
    keep: bool,
    pub full_output: bool,
    blocks_done: usize,
}

impl<'a> Ledger<'a> {
    pub fn new(case: &'a Case, report: &'a mut CaseReport, keep: bool) -> Self {
        Self { case, report, keep, full_output: false, blocks_done: 0 }
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.report.warnings.contains(&warning) {
                self.report.warnings.push(warning);
            }
        }
    }

    pub fn step(&mut self, stage: &Stage, ran: &[(Phase, Arc<Ran>)], machine: &Machine<'_>) {
        self.transcribe(&stage.name, None, false, ran, machine);
    }

    pub fn block(
        &mut self,
        stage: &Stage,
        block: &Block,
        verdicts: &[Verdict],
        ran: &[(Phase, Arc<Ran>)],
        machine: &Machine<'_>,
    ) {
        let surface = block.probe.surface();
        let is_red = verdicts.iter().any(|verdict| verdict.status.is_red());
        let commands = self.transcribe(&stage.name, Some(surface), is_red, ran, machine);
        for (assertion, verdict) in block.assertions.iter().zip(verdicts) {
            let mut entry = entry(stage, block, assertion, verdict.status);
            if let Some(mismatch) = &verdict.mismatch {
                let explanation = mismatch.explain();
                entry.problem = Some(Box::new(Diagnostic {
                    notes: explanation.notes,
                    ..Diagnostic::at(&assertion.span, explanation.message)
                }));
                entry.diff = explanation.diff;
            } else if let Some(xfail) = &assertion.xfail {
                let message = format!(
                    "`{}` on line {} holds, so this xfail is stale",
                    assertion.key, entry.line
                );
                let help = format!(
                    "remove the xfail at {}, or list what still fails under its `only`",
                    xfail.span
                );
                entry.problem = Some(Box::new(Diagnostic::at(&xfail.span, message).help(help)));
            }
            if entry.problem.is_some() {
                let relevant = commands
                    .iter()
                    .zip(ran)
                    .filter(|(_, (phase, _))| phase.bears_on(&assertion.claim, &block.probe));
                entry.commands = relevant.map(|(index, _)| *index).collect();
            }
            self.report.surfaces.entry(surface).or_default().assertions.push(entry);
        }
        self.blocks_done += 1;
    }

    /// Marks every assertion that has not run as an error.
    pub fn stop(&mut self, mut stop: Stop, machine: Option<&Machine<'_>>) {
        stop.commands
            .extend(machine.into_iter().flat_map(Machine::take_log).map(|ran| (Phase::Main, ran)));
        let commands = machine
            .map(|machine| {
                self.transcribe(
                    stop.stage.as_deref().unwrap_or_default(),
                    stop.surface,
                    true,
                    &stop.commands,
                    machine,
                )
            })
            .unwrap_or_default();
        let problem = stop.diagnostic();
        let mut cut_off: Vec<_> = self
            .case
            .staged_blocks()
            .skip(self.blocks_done)
            .flat_map(|(stage, block)| {
                block.assertions.iter().map(move |assertion| {
                    (block.probe.surface(), entry(stage, block, assertion, Status::Error))
                })
            })
            .collect();
        // A step after the last assertion has no surface of its own to fail.
        if cut_off.is_empty() {
            let step = AssertionReport {
                key: "steps".to_owned(),
                line: stop.span.as_ref().map_or(1, Span::line),
                status: Status::Error,
                ..AssertionReport::default()
            };
            cut_off.extend(self.case.staged_blocks().next_back().map(|(_, block)| {
                (
                    block.probe.surface(),
                    AssertionReport { stage: stop.stage.clone().unwrap_or_default(), ..step },
                )
            }));
        }
        let mut explained = Vec::new();
        for (surface, mut entry) in cut_off {
            if !explained.contains(&surface) {
                explained.push(surface);
                entry.problem = Some(Box::new(problem.clone()));
                entry.commands = commands.clone();
            }
            self.report.surfaces.entry(surface).or_default().assertions.push(entry);
        }
    }

    /// Ends what the case left running, and removes or keeps its workspace.
    pub fn close(&mut self, mut machine: Machine<'_>) {
        self.warn(machine.kill_strays().iter().map(|command| stray_warning(command)));
        if self.keep {
            self.report.workspace = Some(machine.keep().display().to_string());
        } else if let Err(leftover) = machine.release() {
            self.warn([leftover.to_string()]);
        }
    }

    /// Adds the commands that have just run, and returns their indexes.
    fn transcribe(
        &mut self,
        stage: &str,
        surface: Option<Surface>,
        is_red: bool,
        commands: &[(Phase, Arc<Ran>)],
        machine: &Machine<'_>,
    ) -> Vec<usize> {
        let first = self.report.commands.len();
        let limit = if is_red || self.full_output { FULL_OUTPUT } else { BRIEF_OUTPUT };
        for (phase, ran) in commands {
            self.warn(
                ran.output
                    .strays
                    .iter()
                    .map(|command| stray_warning(&machine.layout().redact_text(command))),
            );
            self.report.commands.push(Transcript {
                stage: stage.to_owned(),
                surface,
                command: self.command_line(&ran.launch),
                ending: format!(
                    "{}{}",
                    ran.output.ending,
                    if *phase == Phase::SecondRun { " on the second run" } else { "" }
                ),
                duration_ms: ran.output.elapsed.as_millis() as u64,
                stdout: readable(&ran.output.stdout, limit),
                stderr: readable(&ran.output.stderr, limit),
                repeat: self.keep.then(|| machine.repeat_line(&ran.launch).ok()).flatten(),
            });
        }
        (first..self.report.commands.len()).collect()
    }

    /// The target goes by its name, so that a report does not depend on where it is installed.
    fn command_line(&self, launch: &Launch) -> String {
        let target = self
            .case
            .suite
            .profile
            .as_ref()
            .filter(|profile| profile.bin.as_ref() == Some(&launch.program));
        let program = target.map_or_else(
            || launch.program.to_string_lossy(),
            |profile| profile.name.as_str().into(),
        );
        launch.args.iter().fold(shell_word(&program), |line, arg| line + " " + &shell_word(arg))
    }
}

fn entry(stage: &Stage, block: &Block, assertion: &Assertion, status: Status) -> AssertionReport {
    let xfail = assertion.xfail.as_ref().map(|xfail| XfailReport {
        reason: xfail.reason.clone(),
        line: xfail.span.line(),
        issue: xfail.issue.clone(),
    });
    AssertionReport {
        stage: stage.name.clone(),
        key: assertion.key.to_string(),
        line: assertion.span.line(),
        status,
        subject: block.subject.clone(),
        xfail: xfail.map(Box::new),
        ..AssertionReport::default()
    }
}

fn stray_warning(command: &str) -> String {
    format!("left {command} running; it was killed")
}

/// The first `limit` bytes as text, with those that are not UTF-8 spelt out.
fn readable(bytes: &[u8], limit: usize) -> String {
    let mut text = String::new();
    for chunk in bytes[..bytes.len().min(limit)].utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    if bytes.len() > limit {
        let _ = write!(text, "\n… and {} more bytes", bytes.len() - limit);
    }
    text
}
