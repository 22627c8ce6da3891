//! Everything that was seen of one block of a case, before any of it is judged.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use derive_more::Display;

use super::Doubt;
use crate::agents::hooks::HookOutcome;
use crate::agents::{Answer, Session};
use crate::gate::{Finding, Findings};
use crate::workspace::{Access, Attempt, Change, RelPath, Secrets, ShimCall, TreeEntry, TreePath};

/// A text that `names`, `omits`, `equals` and `matches` can be asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
pub enum Channel {
    #[display("stdout")]
    Stdout,
    #[display("stderr")]
    Stderr,
    /// The output of the context command.
    #[display("the context")]
    Context,
    /// Why a hook blocks, as the model is told.
    #[display("the reason that reaches the model")]
    Reason,
    /// What a hook adds to the model's context.
    #[display("the context that reaches the model")]
    Added,
    /// What a hook shows the user.
    #[display("what the user is shown")]
    User,
    /// All that a scripted model was told after its prompt.
    #[display("what the model was told")]
    Told,
    /// The agent's last message.
    #[display("the agent's output")]
    Output,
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
    /// What went wrong with a hook that had not the first time.
    pub breakdown: Option<String>,
    /// Whether further rounds of a fix that goes round by round never came to rest.
    pub is_endless: bool,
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
    /// What its commands were refused, if they were contained.
    pub attempts: Option<Vec<Attempt>>,
    pub calls: BTreeMap<String, Vec<ShimCall>>,
    pub hook: Option<HookOutcome>,
    pub answer: Option<Answer>,
    pub session: Option<Session>,
    /// How each script that ran on the agent's end state exited.
    pub scripts: BTreeMap<String, u8>,
    /// The values of the target's log, with `None` where no run was recorded.
    pub log: BTreeMap<String, Option<usize>>,
    /// How the gate broke down, where an xfail expects that. Nothing else is then observed.
    pub crash: Option<String>,
    /// The doubts that only looking at the workspace could raise. The judge adds its own.
    pub doubts: Vec<Doubt>,
    pub reading: Option<Reading>,
    pub parsing: Option<Parsing>,
    pub fixed_text: Option<FixedText>,
    pub renderings: Option<Renderings>,
    pub tallies: Option<Tallies>,
    /// The gate's own word that its fixes loop.
    pub loops: Option<String>,
    /// The file, if the fix has removed it.
    pub gone: Option<RelPath>,
    /// What is masked in all this. A claim is judged as if it were not, unless it names the placeholder.
    pub secrets: Secrets,
}

impl Observation {
    pub fn text(&self, channel: Channel) -> Option<Cow<'_, str>> {
        match (channel, &self.hook) {
            (Channel::Reason, _) if let Some(answer) = &self.answer => {
                Some(answer.reason.as_str().into())
            }
            (Channel::Reason, Some(hook)) => Some(hook.reasons.join("\n").into()),
            (Channel::Added, Some(hook)) => Some(hook.context.join("\n").into()),
            (Channel::User, Some(hook)) => Some(hook.shown.join("\n").into()),
            _ => self.texts.get(&channel).map(Cow::from),
        }
    }
}

/// Whether the gate looked at the block's path.
#[derive(Clone, Debug)]
pub struct Reading {
    pub path: RelPath,
    pub access: Access,
    /// The gate's own word that it ignores the file.
    pub ignored: Option<String>,
    pub blind_spot: Option<BlindSpot>,
    /// The gate has run before, and may remember the file.
    pub may_be_cached: bool,
}

/// A file that the gate did not read, in a folder of which it read something.
#[derive(Clone, Debug)]
pub enum BlindSpot {
    /// `absent` names it.
    Denied(PathBuf),
    AllButConfig(PathBuf),
}

/// What is known of a file's syntax after a fix.
#[derive(Clone, Debug)]
pub enum Parsing {
    /// The gate's own word that it broke it.
    Admitted(String),
    Unchanged,
    NotAsked,
    Gone(RelPath),
    CheckBroke(String),
    /// The first suggestion after which the file does not parse.
    AfterSuggestion {
        rule: Option<String>,
        text: String,
        error: Finding,
    },
    /// What the check cannot parse. With none afterwards, it is not asked about before.
    Errors {
        before: Vec<Finding>,
        after: Vec<Finding>,
    },
}

/// A file's text around a fix, where it is a file.
#[derive(Clone, Debug)]
pub struct FixedText {
    pub path: RelPath,
    pub before: Option<String>,
    pub after: Option<String>,
    /// What the fix makes of the seed that a law names.
    pub of_seed: Option<String>,
}

/// What a command printed around a fix, or how it failed.
#[derive(Clone, Debug)]
pub struct Renderings {
    pub before: Result<Vec<u8>, String>,
    pub after: Result<Vec<u8>, String>,
    /// Where the two differ: whether it printed `after` once more.
    pub is_repeatable: bool,
}

/// How many findings each rule has, before a fix and after it.
#[derive(Clone, Debug)]
pub struct Tallies {
    pub before: BTreeMap<String, usize>,
    pub after: BTreeMap<String, usize>,
    /// The keys of `before` that are only other names of a rule.
    pub aliases: Vec<String>,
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
