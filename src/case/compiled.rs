//! A compiled case.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::{Selection, Suite};
use crate::agents::hooks::Installation;
use crate::agents::{AgentKind, Question};
use crate::base::diagnostic::{Span, Spanned};
use crate::checks::{Action, Assertion, Block, Doubt, DoubtKind, Task};
use crate::gate::profile;
use crate::workspace::{Edit, Fixture, Launch, OutsideWatch, RelPath, Variation, WorkspaceSetup};

#[derive(Clone, Debug)]
pub struct Case {
    pub suite: Arc<Suite>,
    /// The agent whose part is played when a hook is fired.
    pub agent: AgentKind,

    /// All the agents that its hooks are meant for.
    pub agents: Vec<AgentKind>,
    pub description: Option<String>,
    pub tags: Vec<String>,
    pub setup: WorkspaceSetup,
    /// Those of its files that came with the project's hooks.
    pub hook_files: Fixture,
    pub selection: Selection,
    /// Where the case asks for the project to be a repository.
    pub git: Option<Span>,
    /// The variations that it can be run in.
    pub vary: Vec<Variation>,
    /// Where the case lists them itself.
    pub own_vary: Option<Span>,
    /// What is doubtful before it runs.
    pub doubts: Vec<Doubt>,
    /// Doubts about the whole case that it says are meant.
    pub settled: Vec<DoubtKind>,
    /// The variation that it is, if it is one.
    pub varied: Option<Varied>,
    pub stages: Vec<Stage>,
}

impl Case {
    /// The block in which a real model plays, if the case has one. That makes it an eval.
    pub fn eval(&self) -> Option<(&Block, &Task)> {
        self.blocks().find_map(|block| match &block.action {
            Action::Agent(task) if task.script.is_none() => Some((block, &**task)),
            _ => None,
        })
    }

    /// The call that it puts to the agent's own program, if it is a policy's.
    pub fn question(&self) -> Option<Question<'_>> {
        self.blocks().next()?.action.question()
    }

    pub fn staged_blocks(&self) -> impl DoubleEndedIterator<Item = (&Stage, &Block)> {
        self.stages.iter().flat_map(|stage| stage.blocks.iter().map(move |block| (stage, block)))
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.stages.iter().flat_map(|stage| &stage.blocks)
    }

    pub fn assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.blocks().flat_map(|block| &block.assertions)
    }

    /// Where commands cannot be contained: a watch on the user's folders that they could find their way to.
    pub fn outside_watch(&self, workspaces: &Path) -> Option<OutsideWatch> {
        let allowance = Some(&self.setup.allowance)
            .filter(|allowance| allowance.has_limits() && !allowance.is_enforced())?;
        let runs_plugin = self.blocks().any(|block| {
            matches!(block.action, Action::Hook(_) | Action::Policy(..) | Action::Agent(_))
        });
        let plugin = self.suite.plugin.as_ref().filter(|_| runs_plugin);
        let linked = plugin.map_or(&[][..], |plugin| plugin.copy().shared());

        Some(OutsideWatch::start(
            self.setup.fixture.origins(),
            linked.to_vec(),
            allowance.clone(),
            workspaces,
        ))
    }

    pub fn installation(&self) -> &Installation {
        self.varied
            .as_ref()
            .and_then(|varied| varied.installation.as_deref())
            .unwrap_or(&self.suite.installation)
    }

    pub fn variation(&self) -> Option<Variation> {
        self.varied.as_ref().map(|varied| varied.variation)
    }
}

#[derive(Clone, Debug)]
pub struct Stage {
    /// Its name, or else its number.
    pub name: String,
    pub steps: Vec<Spanned<Step>>,
    /// In the order in which they run.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The target or a shell, which must exit 0.
    Run(Launch),
    /// A profile's step whose command needs a value that is looked up first.
    Named(profile::BoundStep),
    Write(Edit),
    Remove(RelPath),
}

#[derive(Clone, Debug)]
pub struct Varied {
    pub variation: Variation,
    /// The content files that are given it.
    pub files: BTreeSet<RelPath>,
    /// In place of the suite's.
    pub installation: Option<Arc<Installation>>,
}

impl Varied {
    pub fn new(variation: Variation) -> Self {
        Self { variation, files: BTreeSet::new(), installation: None }
    }
}
