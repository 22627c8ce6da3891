//! Everything that was seen of one block of a case, before any of it is judged.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use super::Doubt;
use crate::agents::Session;
use crate::agents::hooks::HookOutcome;
use crate::gate::Findings;
use crate::workspace::{Change, ShimCall, TreeEntry, TreePath};

/// A text that `names`, `omits`, `equals` and `matches` can be asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Stdout,
    Stderr,
    /// The output of the context command.
    Context,
    /// Why a hook blocks, as the model is told.
    Reason,
    /// What a hook adds to the model's context.
    Added,
    /// What a hook shows the user.
    User,
    /// All that a scripted model was told after its prompt.
    Told,
    /// The agent's last message.
    Output,
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
            Self::Context => "the context",
            Self::Reason => "the reason that reaches the model",
            Self::Added => "the context that reaches the model",
            Self::User => "what the user is shown",
            Self::Told => "what the model was told",
            Self::Output => "the agent's output",
        })
    }
}

/// What is at a path that an assertion names.
#[derive(Clone, Debug)]
pub struct NamedFile {
    /// The same path with its links followed.
    pub real: TreePath,
    pub entry: Option<TreeEntry>,
}

/// What happened when the same thing was done again.
#[derive(Clone, Debug, Default)]
pub struct SecondRun {
    pub changes: Vec<Change>,
    /// The exit code, where it is expected to repeat the first.
    pub exit: Option<u8>,
    pub stdout: String,
}

/// Each surface fills in its own parts. A claim about a part that is missing is never green.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub exit: Option<u8>,
    pub findings: Option<Findings>,
    pub texts: BTreeMap<Channel, String>,
    /// The context as a list of rules, where the profile reads it as one.
    pub rules: Option<Vec<String>>,
    pub changes: Option<Vec<Change>>,
    /// What is at each path that an assertion names, afterwards.
    pub files: BTreeMap<TreePath, NamedFile>,
    pub second_run: Option<SecondRun>,
    pub calls: BTreeMap<String, Vec<ShimCall>>,
    pub hook: Option<HookOutcome>,
    pub session: Option<Session>,
    /// How each script that ran on the agent's end state exited.
    pub scripts: BTreeMap<String, u8>,
    /// The values of the target's log, with `None` where no run was recorded.
    pub log: BTreeMap<String, Option<usize>>,
    /// How the gate broke down, where an xfail expects that. Nothing else is then observed.
    pub crash: Option<String>,
    /// The doubts that only looking at the workspace could raise. The judge adds its own.
    pub doubts: Vec<Doubt>,
    pub reads: Option<Evidence>,
    pub parses: Option<Evidence>,
    pub keeps_comments: Option<Evidence>,
    pub preserves: Option<Evidence>,
    pub tallies: Option<Tallies>,
    /// What speaks against convergence, apart from the second run.
    pub converges: Option<Evidence>,
}

impl Observation {
    pub fn text(&self, channel: Channel) -> Option<Cow<'_, str>> {
        match (channel, &self.hook) {
            (Channel::Reason, Some(hook)) => Some(hook.reasons.join("\n").into()),
            (Channel::Added, Some(hook)) => Some(hook.context.join("\n").into()),
            (Channel::User, Some(hook)) => Some(hook.shown.join("\n").into()),
            _ => self.texts.get(&channel).map(Cow::from),
        }
    }
}

/// What a run shows of a law.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Holds,
    Broken(String),
    /// The law could not be tried, for this reason.
    Untried(String),
}

/// How many findings each rule has, before a fix and after it.
#[derive(Clone, Debug)]
pub struct Tallies {
    pub before: BTreeMap<String, usize>,
    pub after: BTreeMap<String, usize>,
    /// Whether the file parsed before. If not, most rules had no chance to find anything.
    pub had_parsed: bool,
}

impl Tallies {
    pub fn has_risen(&self, rule: &str) -> bool {
        self.after.get(rule) > self.before.get(rule)
    }

    /// The rule's two counts.
    pub fn of(&self, rule: &str) -> [usize; 2] {
        [&self.before, &self.after].map(|counts| counts.get(rule).copied().unwrap_or(0))
    }
}
