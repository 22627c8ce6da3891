//! What a sweep of past calls found. This is its JSON report.

use serde::{Serialize, Serializer};

use super::past::{PastCall, Tally};
use crate::agents::main_argument;
use crate::base::diagnostic::{Diagnostic, clip};
use crate::engine::HookTimeSummary;
use crate::workspace::Interrupt;

/// A hook may word each reason in its own way. Past so many groups, the others are one.
const MOST_GROUPS: usize = 100;
const OTHER_REASONS: &str = "(other reasons)";

#[derive(Default, Serialize)]
pub struct CallSummary {
    pub(super) schema: &'static str,
    /// How many distinct calls were judged.
    pub calls: usize,
    /// Those of them that some hook was asked about.
    pub asked: usize,
    pub stopped: Vec<Group<Stopped>>,
    pub faults: Vec<Group<CallFault>>,
    /// Against the older plugin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<Vec<Group<Changed>>>,
    pub hook_times: Vec<HookTimeSummary>,
    #[serde(flatten)]
    pub read: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Interrupt>,
    /// A few of the calls that the hooks let through, by their permission.
    #[serde(skip)]
    pub passed: Vec<Group<Stopped>>,
}

/// The calls of which the same is to be said.
#[derive(Serialize)]
pub struct Group<T> {
    #[serde(flatten)]
    pub what: T,
    pub count: usize,
    pub examples: Vec<Example>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Stopped {
    pub permission: &'static str,
    pub reason: String,
}

#[derive(PartialEq, Serialize)]
pub struct CallFault {
    pub law: &'static str,
    pub message: String,
}

#[derive(PartialEq, Serialize)]
pub struct Changed {
    pub was: &'static str,
    pub now: &'static str,
}

pub struct Example(pub PastCall);

/// A command, or a tool with its path. What a call writes is left out.
impl std::fmt::Display for Example {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let call = &self.0.call;
        let argument = clip(main_argument(&call.input).unwrap_or_default(), 300);
        match call.tool.as_str() {
            "Bash" => f.write_str(&argument),
            tool => write!(f, "{tool}({})", argument.trim_start_matches("<WORKSPACE>/")),
        }
    }
}

impl Serialize for Example {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a group is about.
pub(super) trait Subject: PartialEq {
    const MOST_EXAMPLES: usize = 3;

    /// Makes it the same as all others that have no group of their own.
    fn blur(&mut self) {}
}

impl Subject for Stopped {
    fn blur(&mut self) {
        OTHER_REASONS.clone_into(&mut self.reason);
    }
}

impl Subject for CallFault {
    fn blur(&mut self) {
        OTHER_REASONS.clone_into(&mut self.message);
    }
}

impl Subject for Changed {
    const MOST_EXAMPLES: usize = 100;
}

pub(super) fn count_in<T: Subject>(groups: &mut Vec<Group<T>>, mut what: T, past: &PastCall) {
    if groups.len() >= MOST_GROUPS && groups.iter().all(|group| group.what != what) {
        what.blur();
    }
    let at = groups.iter().position(|group| group.what == what).unwrap_or(groups.len());
    groups.extend((at == groups.len()).then(|| Group { what, count: 0, examples: Vec::new() }));
    let group = &mut groups[at];
    group.count += 1;
    group.examples.extend((group.count <= T::MOST_EXAMPLES).then(|| Example(past.clone())));
}

impl CallSummary {
    /// Why a sweep that found no fault is no pass either.
    pub fn shortfall(&self) -> Option<Diagnostic> {
        let (why, help) = match (self.calls, self.asked) {
            _ if !self.faults.is_empty() || self.interrupted.is_some() => return None,
            (0, _) => (
                "no tool call was found",
                "name a folder of transcripts, such as ~/.claude/projects, or a file with a command on each line",
            ),
            (_, 0) => (
                "no PreToolUse hook was asked about any call",
                "`gateproof lint` shows hooks that cannot fire",
            ),
            _ => return None,
        };
        Some(Diagnostic::new(format!("{why}, so this sweep shows nothing")).help(help))
    }
}
