//! The one serialisable report from which every format is rendered.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shard::is_zero;
use super::{Comparison, Shard};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::checks::{Doubt, Status, Surface};
use crate::engine::{Alone, HookTime, Replays, TargetInfo, TrialReport};
use crate::workspace::{Interrupt, Variation};

/// The format of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum ReportFormat {
    #[default]
    #[serde(rename = "gateproof.report/v1")]
    V1,
}

/// The results of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub schema: ReportFormat,
    /// The signal that ended the run early. Cases that had not started are then left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Interrupt>,
    /// Which part of a run this is, if it was split.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What differs from the baseline, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since_baseline: Option<Comparison>,
    /// Why the commands were not contained, if the system could not do that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncontained: Option<String>,
    /// How many evals were left out, since they would spend money.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub evals_left_out: usize,
    /// How many cases ended in each way.
    #[serde(default)]
    pub summary: Summary,
    /// The wall time of the run.
    #[serde(default)]
    pub duration_ms: u64,
    /// What is worth knowing about the run and changes no result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The doubts about which cases were run. Each is among the warnings too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<DoubtReport>,
    /// Sorted by suite and name.
    pub cases: Vec<CaseReport>,
}

impl Report {
    pub fn schema() -> serde_json::Value {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Self>()
            .into()
    }

    pub fn of(mut cases: Vec<CaseReport>) -> Self {
        cases.sort_by(|a, b| {
            (&a.suite, &a.name, a.agent, a.programs()).cmp(&(
                &b.suite,
                &b.name,
                b.agent,
                b.programs(),
            ))
        });
        Self { summary: Summary::of(&cases), cases, ..Self::default() }
    }

    /// The sentence which says that its commands were not contained.
    pub fn caveat(&self) -> Option<String> {
        self.uncontained.as_deref().map(not_contained)
    }

    /// Adds doubts about the run as a whole.
    pub fn doubt(&mut self, doubts: &[Doubt]) {
        for doubt in doubts {
            let doubt = DoubtReport::new(doubt, None);
            self.warnings.push(doubt.to_string());
            self.doubts.push(doubt);
        }
    }

    /// The doubts that turned nothing red, each with its case if it has one.
    pub fn open_doubts(&self) -> impl Iterator<Item = (Option<&CaseReport>, &DoubtReport)> {
        let of_cases = self
            .cases
            .iter()
            .flat_map(|case| case.doubts.iter().map(move |doubt| (Some(case), doubt)));
        of_cases
            .chain(self.doubts.iter().map(|doubt| (None, doubt)))
            .filter(|(_, doubt)| !doubt.fails)
    }
}

/// Counts of cases by their status.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    pub cases: usize,
    pub pass: usize,
    pub expected_fail: usize,
    pub unexpected_pass: usize,
    pub fail: usize,
    pub error: usize,
}

impl Summary {
    pub fn by_status(&self) -> [(Status, usize); 5] {
        [
            (Status::Pass, self.pass),
            (Status::ExpectedFail, self.expected_fail),
            (Status::UnexpectedPass, self.unexpected_pass),
            (Status::Fail, self.fail),
            (Status::Error, self.error),
        ]
    }

    fn of(cases: &[CaseReport]) -> Self {
        let with = |status| cases.iter().filter(|case| case.status == status).count();
        Self {
            cases: cases.len(),
            pass: with(Status::Pass),
            expected_fail: with(Status::ExpectedFail),
            unexpected_pass: with(Status::UnexpectedPass),
            fail: with(Status::Fail),
            error: with(Status::Error),
        }
    }
}

/// One row of the matrix.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CaseReport {
    pub suite: String,
    /// The case's path from its suite.
    pub name: String,
    /// The table of which it is a row. Its name starts with this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// The agent whose part was played, if the case has a hook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentKind>,
    /// That of its worst cell.
    pub status: Status,
    /// Its `expect.yaml`, as the command line reached it.
    #[serde(default)]
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetInfo>,
    /// The agents' own programs that its run was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agent_clis: Vec<TargetInfo>,
    #[serde(default)]
    pub duration_ms: u64,
    /// `check`, `fix`, `context` and `hook` always; the others when the case uses them.
    pub surfaces: BTreeMap<Surface, Cell>,
    /// The gate's rules that it shows at work, if it is green.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleUse>,
    /// The variations in which it was run as well.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Variation>,
    /// The variations that were asked for and did not run, since no file of the case suits them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unvaried: Vec<Variation>,
    /// How many of its hook blocks were put to the agent's own program, and how many could not be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replays: Option<Replays>,
    /// How many rows ran in its batch. Its `commands` then stand for those that the rows shared,
    /// with this row's part of the time, and only that part of the output which names its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<usize>,
    /// Why the row ran alone, though its gate takes batches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alone: Option<Alone>,
    /// How long each hook took, in the case as it is written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hook_times: Vec<HookTime>,
    /// An eval's trials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<TrialReport>,
    /// Why the case does not compile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invalid: Vec<Diagnostic>,
    /// Every command that the case ran, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Transcript>,
    /// What is worth knowing and changes no result, such as processes that were left behind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The doubts that the case has not settled. One that `fails` is also an assertion of its
    /// cell, and any other is among the warnings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<DoubtReport>,
    /// The command that runs this case again, if it is red.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The command that runs this case alone, whatever its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_alone: Option<String>,
    /// The first 2,000 bytes of its rule, its options and the linter's config files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    /// The first 2,000 bytes of a row's `source`, or else of the first file that is linted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The folder that holds `project`, `home` and the rest, if it was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
}

impl CaseReport {
    /// Its name, with its agent unless that is Claude Code.
    pub fn label(&self) -> String {
        self.name.clone() + &AgentKind::suffix(self.agent)
    }

    pub fn programs(&self) -> Programs<'_> {
        Programs { target: self.target.as_ref(), agent_clis: &self.agent_clis }
    }

    pub fn status_of(&self, surface: Surface) -> Status {
        self.surfaces.get(&surface).map_or(Status::NotCovered, |cell| cell.status)
    }

    /// The surfaces that it covers. One that does not compile has none.
    pub fn used_surfaces(&self) -> impl Iterator<Item = Surface> {
        let used = self
            .surfaces
            .iter()
            .filter(|(_, cell)| cell.status != Status::NotCovered && self.invalid.is_empty());
        used.map(|(surface, _)| *surface)
    }

    /// Works out the status of each cell and of the case from the assertions.
    pub fn settle(&mut self) {
        for surface in Surface::MAIN {
            self.surfaces.entry(surface).or_default();
        }
        for cell in self.surfaces.values_mut() {
            let worst =
                cell.assertions.iter().map(|assertion| assertion.status).max().unwrap_or_default();
            cell.status = if self.invalid.is_empty() { worst } else { Status::Error };
            cell.assertions.shrink_to_fit();
        }
        self.status = self.surfaces.values().map(|cell| cell.status).max().unwrap_or_default();
    }
}

/// What a case ran against. Runs that differ in this can stand side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Programs<'a> {
    target: Option<&'a TargetInfo>,
    agent_clis: &'a [TargetInfo],
}

impl<'a> Programs<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a TargetInfo> {
        self.target.into_iter().chain(self.agent_clis)
    }

    /// `None` if there are none.
    pub fn label(self) -> Option<String> {
        self.all().map(ToString::to_string).reduce(|all, one| format!("{all}, {one}"))
    }
}

/// What one case shows of one rule.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RuleUse {
    pub rule: String,
    /// A check reports it.
    pub fires: bool,
    /// An `absent` entry names it, and holds.
    pub quiet: bool,
    /// A fix mends one of its findings.
    pub fixed: bool,
}

/// One surface of one case.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    /// That of its worst assertion.
    pub status: Status,
    /// Short words that qualify the status: `flaky`, `inconclusive`, `capability`, `doubt`, a variation's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(default)]
    pub assertions: Vec<AssertionReport>,
}

impl Cell {
    /// The status with its remarks, such as `fail (crlf)`.
    pub fn label(&self) -> String {
        if self.remarks.is_empty() {
            self.status.to_string()
        } else {
            format!("{} ({})", self.status, self.remarks.join(", "))
        }
    }

    pub fn remark(&mut self, remark: &str) {
        if self.remarks.iter().all(|known| known != remark) {
            self.remarks.push(remark.to_owned());
        }
    }

    /// The distinct reasons of its expected failures, in the order first seen.
    pub fn reasons(&self) -> Vec<&XfailReport> {
        let mut reasons: Vec<&XfailReport> = Vec::new();
        let expected =
            self.assertions.iter().filter(|assertion| assertion.status == Status::ExpectedFail);
        for xfail in expected.filter_map(|assertion| assertion.xfail.as_deref()) {
            if reasons.iter().all(|known| known.reason != xfail.reason) {
                reasons.push(xfail);
            }
        }
        reasons
    }
}

/// One assertion or law.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AssertionReport {
    /// The stage's name, or else its number from 1.
    pub stage: String,
    /// The key under which it is written. A law has its own name.
    pub key: String,
    /// What it asserts, in at most 2,000 bytes. A text that is asserted as a whole starts on the second line.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub asserts: Cow<'static, str>,
    /// Its line in `expect.yaml`, or in `file`. A law that is not written has its block's.
    pub line: usize,
    /// The file in which it is written, if that is a native test or has markers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Box<str>>,
    /// The tool call, edit or prompt that its hooks were given. Only a block's first assertion has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Box<str>>,
    /// For a policy: the rule, hook or mode that decided the call, and the reason that was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<Box<str>>,
    pub status: Status,
    /// The variation in which it did not simply pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variation: Option<Variation>,
    /// What its block is about: a path, an event or a command's arguments.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub xfail: Option<Box<XfailReport>>,
    /// What went wrong. Of the assertions that one error cut off, the first of each cell has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Box<Diagnostic>>,
    /// A unified diff that goes with the problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Which of the case's `commands` show the problem, by index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<usize>,
}

/// A reason not to trust a result that holds as it is written.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DoubtReport {
    /// Its stable name, such as `unread`.
    pub name: String,
    /// Whether it turns its cell red, as it does under `strict`.
    #[serde(default)]
    pub fails: bool,
    /// The cell that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    /// What is doubted, where, and how to settle it.
    pub problem: Diagnostic,
}

impl DoubtReport {
    pub fn new(doubt: &Doubt, block: Option<&Span>) -> Self {
        Self {
            name: doubt.kind.to_string(),
            fails: false,
            surface: None,
            problem: doubt.diagnostic(block),
        }
    }
}

/// On one line, as a warning.
impl std::fmt::Display for DoubtReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(at) = &self.problem.at {
            write!(f, "{}:{}: ", at.file, at.line)?;
        }
        f.write_str(&self.problem.message)?;
        self.problem.notes.iter().try_for_each(|note| write!(f, " ({note})"))
    }
}

/// The xfail that covers an assertion.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct XfailReport {
    pub reason: String,
    /// Its line in `expect.yaml`.
    pub line: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issue: Option<String>,
}

/// One command and what it printed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Transcript {
    pub stage: String,
    /// The surface that it ran for. A step has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    pub command: String,
    /// How it ended, in words.
    pub ending: String,
    pub duration_ms: u64,
    /// The first findings that were read from its output, if its check failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<String>>,
    /// Cut at 256 KiB where something went wrong, else at 2 KiB, and shorter in a run with more than
    /// 32 MiB of output. Bytes that are not UTF-8 read `\xNN`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stdout: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// A shell line that runs it again in the kept workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
}

pub fn not_contained(why: &str) -> String {
    format!("Commands are not contained, and can write and connect wherever you can: {why}.")
}
