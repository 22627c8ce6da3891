//! `expect.yaml`: the case and its stages.

use super::agent::Agent;
use super::block::{Check, Command, Context, Fix};
use super::hook::Hook;
use super::machine::{FileText, Response};
use super::policy::Policy;
use super::step::Step;
use crate::agents::AgentKind;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Entries, Json, Text, Timeout, apply, keys};
use crate::workspace::Variation;

/// A gateproof case. The rest of its directory is the project that the gate runs on.
#[apply(keys)]
#[schemars(title = "expect.yaml")]
pub struct Case {
    /// What the case shows, for the reader.
    pub description: Option<Text>,
    /// Labels for `--tag`.
    pub tags: Vec<Text>,
    /// The one rule that is on, for every check and fix.
    pub rule: Option<Text>,
    /// That rule's options, as its tool takes them.
    pub options: Option<Spanned<Json>>,
    /// The limit for each command of this case.
    pub timeout: Option<Timeout>,
    /// Variables for every command.
    pub env: Entries<Text>,
    /// Paths outside the workspace that commands may write, from this file. `~/` is your own HOME.
    pub writable: Vec<Text>,
    /// Whether commands may reach other machines.
    pub network: Option<bool>,

    /// Whether the project is a git repository with one commit.
    pub git: Option<Spanned<bool>>,
    /// Files in HOME, by path.
    pub home: Entries<FileText>,
    /// Further files in the project, by path. Unlike fixture files, they can name `<WORKSPACE>` and `<HOME>`.
    pub project: Entries<FileText>,
    /// Fake programs on the PATH, each with its answers.
    pub shims: Entries<Spanned<Vec<Response>>>,
    /// Ready-made machines to seed, each with its options.
    pub machines: Entries<Entries<Text>>,
    /// The variations that `--vary` tries; the suite's unless written.
    pub vary: Option<Spanned<Vec<Variation>>>,
    /// The agents as which its hooks are fired, each in a run of its own; the suite's unless written.
    pub agents: Option<Spanned<Vec<AgentKind>>>,
    /// Doubts about the whole case that are meant, and so are not raised.
    pub doubts: super::doubts::Doubts,
    /// Run in order, on one workspace.
    pub stages: Option<Spanned<Vec<Stage>>>,
    #[schemars(skip)]
    pub _of_tables: super::table::TableKeys,
}

impl Case {
    pub fn stages(&self) -> &[Stage] {
        self.stages.as_ref().map(|stages| stages.as_slice()).unwrap_or_default()
    }

    pub fn has_hook(&self) -> bool {
        self.stages().iter().any(|stage| stage.hook.is_some())
    }

    /// The files that `after_file` names. They hold answers, so the gate must not see them.
    pub fn answer_files(&self) -> impl Iterator<Item = &Text> {
        let files = self.stages().iter().flat_map(|stage| &stage.files);
        files.filter_map(|file| file.fix.as_ref()?.after_file.as_ref())
    }
}

/// Steps, then expectations: files, commands, the hook, the agent.
#[apply(keys)]
pub struct Stage {
    /// How reports call the stage.
    pub name: Option<Text>,
    /// What happens first.
    pub steps: Vec<Spanned<Step>>,
    /// What is expected of each file, in order.
    pub files: Vec<Spanned<File>>,
    /// Other commands of the target, in order.
    pub commands: Vec<Spanned<Command>>,
    /// An event to fire, and what its hooks must decide.
    pub hook: Option<Spanned<Hook>>,
    /// A tool call, and what the real Claude Code decides of it.
    pub policy: Option<Spanned<Policy>>,
    /// A session of the real Claude Code, and what must come of it.
    pub agent: Option<Spanned<Agent>>,
}

/// One path. Its check runs first, then its fix, then its context.
#[apply(keys)]
pub struct File {
    /// A path that exists in the project; `.` is all of it.
    pub path: Text,
    /// What the gate reports.
    pub check: Option<Spanned<Check>>,
    /// What the gate's fix writes.
    pub fix: Option<Spanned<Fix>>,
    /// Which rules the gate says apply.
    pub context: Option<Spanned<Context>>,
}
