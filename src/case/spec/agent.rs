//! A stage's `agent` block.

use super::block::{Calls, Changes, FileTests, TextTests};
use super::doubts::Doubts;
use super::laws::{HasLaws, Laws};
use super::xfail::Xfail;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Json, Text, apply, keys, words};
use crate::checks::Surface;

#[apply(keys)]
pub struct Agent {
    /// What the user asks.
    pub prompt: Text,
    /// A skill of the plugin, to which the prompt is sent as `/plugin:skill`.
    pub skill: Option<Text>,
    /// The model's turns. Without a script a real model plays, and the case is an eval.
    pub script: Option<Spanned<Script>>,
    /// Permission rules to grant, such as `Bash(npm test)`. Edits and a script's own calls always are.
    pub allow: Vec<Text>,
    /// What is at each path afterwards.
    pub files: Entries<Either<FileState, Spanned<FileTests>>>,
    /// Every path of the project that changes.
    pub changes: Option<Spanned<Changes>>,
    pub tools: Option<Spanned<Tools>>,
    /// Exactly the calls that are denied, in order.
    pub denied: Option<Spanned<Vec<Text>>>,
    /// What a scripted model is told: context, tool results and hooks' reasons.
    pub told: Option<Spanned<TextTests>>,
    /// The agent's last message.
    pub output: Option<Spanned<TextTests>>,
    /// Shell commands to run on the end state.
    pub then: Vec<Spanned<Then>>,
    /// The exact calls that each named shim gets.
    pub calls: Calls,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// For an eval: how many trials.
    pub trials: Option<Spanned<usize>>,
    /// For an eval: the most that one of its trials may cost, in US dollars.
    pub budget: Option<Spanned<f64>>,
    /// For an eval: the most that all its trials and judgements may cost, in US dollars.
    pub total_budget: Option<Spanned<f64>>,
    /// For an eval: what the output holds in a strict majority of trials.
    pub routing: Option<Spanned<Routing>>,
    /// For an eval: statements that a judge model must find met in a strict majority of trials.
    pub rubric: Vec<Text>,
    /// For an eval: the mean share of the rubric, from 0 to 1, that passes instead.
    pub threshold: Option<Spanned<f64>>,
    /// For an eval: whether it is only scored, and never fails.
    pub capability: Option<Spanned<bool>>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Agent {
    const SURFACE: Option<Surface> = Some(Surface::Agent);
}

/// Each turn is a text, which ends the model's turn, or a tool call.
pub type Script = Vec<Either<Text, Spanned<Turn>>>;

#[apply(keys)]
pub struct Turn {
    /// What the model says.
    pub say: Option<Text>,
    /// The tool that it calls.
    pub tool: Option<Text>,
    /// The tool's input. A `file_path` can be relative to the project.
    pub input: Option<Spanned<Entries<Json>>>,
    /// The subagent's own turns, for the Agent tool.
    pub script: Option<Spanned<Script>>,
}

#[apply(words)]
pub enum FileState {
    Exists,
    Absent,
    Unchanged,
}

/// Calls are named by their tool, or by a prefix such as `Edit(docs/`.
#[apply(keys)]
pub struct Tools {
    /// Calls that go ahead.
    pub required: Vec<Text>,
    /// Calls that are not even tried.
    pub forbidden: Vec<Text>,
    /// Calls that go ahead in this order, with any others between.
    pub ordered: Option<Spanned<Vec<Text>>>,
}

#[apply(keys)]
pub struct Then {
    /// A script for `/bin/sh -e`.
    pub sh: Text,
    /// Its exit code; 0 unless written.
    pub exit: Option<u8>,
}

#[apply(keys)]
pub struct Routing {
    /// Texts that the output holds.
    pub expect: Vec<Text>,
    /// Texts that it does not hold.
    pub forbid: Vec<Text>,
    /// Whether a failure means that the agent refuses too much. These are counted apart.
    pub overblock_guard: Option<bool>,
}
