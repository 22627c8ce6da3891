//! One thing that is done to the gate, and what is claimed of the result.

use std::path::PathBuf;

use super::{Assertion, AssertionId, BlockId, Claim, Need, Surface, Switch};
use crate::agents::Question;
use crate::agents::hooks::Firing;
use crate::agents::replay::Turn;
use crate::base::diagnostic::{Span, Spanned};
use crate::checks::laws::reads;
use crate::gate::profile::SignPattern;
use crate::gate::{Field, Finding, profile};
use crate::workspace::{Launch, RelPath, TreePath};

#[derive(Clone, Debug)]
pub struct Block {
    pub id: BlockId,
    pub action: Action,
    /// What it is about, for reports: a path, an event or arguments.
    pub subject: String,
    pub span: Span,
    pub assertions: Vec<Assertion>,
    /// The file that a fix's `after_file` names.
    pub answer_file: Option<PathBuf>,
    /// Whether the findings are counted around a fix even if no claim needs that.
    pub counts_findings: bool,
}

impl Block {
    /// The entries of its `report` and `absent`.
    pub fn entries(&self) -> impl Iterator<Item = &Finding> {
        self.claims().filter_map(Claim::entry)
    }

    /// The entries of its `absent`.
    pub fn denied(&self) -> impl Iterator<Item = &Finding> {
        self.claims().filter(|claim| matches!(claim, Claim::Absent(_))).filter_map(Claim::entry)
    }

    pub fn asks_for_suggestions(&self) -> bool {
        self.entries().any(|wanted| wanted.0.contains_key(&Field::SUGGESTIONS))
    }

    /// For a fix that is made of the findings' own edits: their check, and the number of rounds.
    pub fn passes(&self) -> Option<(&Recheck, usize)> {
        let Action::Fix(_, Some(recheck)) = &self.action else { return None };
        Some((recheck, recheck.passes?))
    }

    pub fn assertion(&self, id: AssertionId) -> Option<&Assertion> {
        let at = self.assertions.binary_search_by_key(&id, |assertion| assertion.id).ok()?;
        self.assertions.get(at)
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.assertions.iter().map(|assertion| assertion.claim.positive())
    }

    /// All that its claims need to have observed.
    pub fn needs(&self) -> impl Iterator<Item = Need<'_>> {
        // Whatever a fix or a hook is said to do, it may do harm that the case did not think of.
        let of_action =
            matches!(self.action, Action::Fix(..) | Action::Hook(_) | Action::Policy(..))
                .then_some(Need::Changes);
        self.assertions
            .iter()
            .flat_map(|assertion| assertion.claim.needs())
            .chain(of_action)
            .chain(self.counts_findings.then_some(Need::Tallies))
    }

    /// Whether the block asserts, or expects as a failure, that the gate does not read the path.
    pub fn expects_ignored(&self) -> bool {
        self.asserted(&reads::SWITCH)
            .is_some_and(|one| !one.upholds(&reads::SWITCH) || one.xfail.is_some())
    }

    /// Whether it asserts what the gate says of work that it could not do, by that key or in the raw report.
    pub fn expects_diagnostics(&self) -> bool {
        let Action::Check(call) = &self.action else { return false };
        let lists = call.of.report.errors.iter().filter_map(|sign| match &sign.pattern {
            SignPattern::Records(query, _) => {
                query.text.strip_suffix("[*]").filter(|list| *list != "$")
            }
            SignPattern::Output(_) => None,
        });
        self.claims().any(|claim| match claim {
            Claim::Json(query, _) => lists.clone().any(|list| query.text.starts_with(list)),
            other => matches!(other, Claim::Diagnostics(_)),
        })
    }

    /// What it asserts of `law`, either way.
    pub fn asserted(&self, law: &Switch) -> Option<&Assertion> {
        self.assertions.iter().find(|one| one.key == law.key)
    }

    /// Whether the case itself writes `law`, or names it in an xfail.
    pub fn asks_for(&self, law: &Switch) -> bool {
        self.asserted(law).is_some_and(|one| !one.is_implied)
    }

    pub fn has_need(&self, need: Need<'_>) -> bool {
        self.needs().any(|own| own == need)
    }

    /// The paths that its claims name.
    pub fn named_paths(&self) -> Vec<TreePath> {
        let path = |need| if let Need::File(path) = need { Some(path) } else { None };
        self.needs().filter_map(path).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Check(profile::GateCall<profile::Check>),
    Fix(profile::GateCall<profile::Fix>, Option<Box<Recheck>>),
    Context(profile::GateCall<profile::Context>),
    Command(Launch),
    Hook(Box<Firing>),
    /// The call of a PreToolUse event is put to the agent's own program, in this permission mode.
    Policy(Box<Firing>, Option<&'static str>),
    Agent(Box<Task>),
}

/// The check that can follow a fix, for `failing` and to see whether the file parses.
#[derive(Clone, Debug)]
pub struct Recheck {
    pub call: profile::GateCall<profile::Check>,
    /// What the case's own check of the path claims before the fix.
    pub claims: Vec<Claim>,
    /// How many rounds of its findings' edits stand in for the fix command.
    pub passes: Option<usize>,
}

impl Action {
    /// What a linter is run on.
    pub fn path(&self) -> Option<&RelPath> {
        match self {
            Self::Check(call) => Some(&call.path),
            Self::Fix(call, _) => Some(&call.path),
            Self::Context(call) => Some(&call.path),
            _ => None,
        }
    }

    pub fn firing(&self) -> Option<&Firing> {
        if let Self::Hook(firing) | Self::Policy(firing, _) = self { Some(firing) } else { None }
    }

    pub fn firing_mut(&mut self) -> Option<&mut Firing> {
        if let Self::Hook(firing) | Self::Policy(firing, _) = self { Some(firing) } else { None }
    }

    pub fn question(&self) -> Option<Question<'_>> {
        let Self::Policy(firing, mode) = self else { return None };
        Some(Question { call: firing.call.as_ref()?, mode: *mode })
    }

    pub fn surface(&self) -> Surface {
        match self {
            Self::Check(_) => Surface::Check,
            Self::Fix(..) => Surface::Fix,
            Self::Context(_) => Surface::Context,
            Self::Command(_) => Surface::Command,
            Self::Hook(_) => Surface::Hook,
            Self::Policy(..) => Surface::Policy,
            Self::Agent(_) => Surface::Agent,
        }
    }
}

/// What an agent is asked to do.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub prompt: String,
    /// The model's turns. With none, a real model plays.
    pub script: Option<Vec<Turn>>,
    /// Permission rules that are granted, besides edits to the project.
    pub allow: Vec<String>,
    pub grading: Grading,
}

/// How an eval's trials become one verdict.
#[derive(Clone, Debug, Default)]
pub struct Grading {
    pub trials: Option<usize>,
    pub budget_usd: Option<f64>,
    pub total_budget_usd: Option<f64>,
    /// The prompt without the skill that it calls, for the trials that have no plugin.
    pub plain_prompt: String,
    /// It is scored and shown, and never fails.
    pub is_capability: bool,
    /// Its routing guards against refusing too much, and is counted apart.
    pub guards_overblocking: bool,
    pub rubric: Vec<Spanned<String>>,
    /// The mean score that passes, in place of a majority for each statement.
    pub threshold: Option<Spanned<f64>>,
}
