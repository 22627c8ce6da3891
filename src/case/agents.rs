//! Which agents a case is run as.

use super::spec::case::Case;
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostics, Spanned};

/// What a suite and the command line say of agents.
#[derive(Debug, Default)]
pub struct Agents {
    pub of_suite: Option<Vec<AgentKind>>,
    /// Those of `--as`, which beat all that is written.
    pub chosen: Vec<AgentKind>,
}

impl Agents {
    /// Whether a case that names no agents is run as Claude Code alone.
    pub fn is_default(&self) -> bool {
        self.of_suite.is_none() && self.chosen.is_empty()
    }

    /// Those that are named for a case that names none.
    pub fn named(&self) -> Vec<AgentKind> {
        each_once(if self.chosen.is_empty() {
            self.of_suite.as_deref().unwrap_or_default()
        } else {
            &self.chosen
        })
    }

    /// Those that `case` is run as, each once.
    pub fn running(&self, case: &Case) -> Vec<AgentKind> {
        match self.written(case) {
            _ if !self.chosen.is_empty() => each_once(&self.chosen),
            [] => vec![AgentKind::default()],
            written => each_once(written),
        }
    }

    /// Those that its hooks are meant for, which advice must serve.
    pub fn meant(&self, case: &Case) -> Vec<AgentKind> {
        each_once(&[self.written(case), &self.running(case)].concat())
    }

    fn written<'a>(&'a self, case: &'a Case) -> &'a [AgentKind] {
        case.agents.as_deref().or(self.of_suite.as_ref()).map_or(&[], Vec::as_slice)
    }
}

fn each_once(agents: &[AgentKind]) -> Vec<AgentKind> {
    AgentKind::all().filter(|agent| agents.contains(agent)).collect()
}

pub(super) fn agents_of(
    written: &Spanned<Vec<AgentKind>>,
    problems: &mut Diagnostics,
) -> Option<Vec<AgentKind>> {
    if written.is_empty() {
        problems.lacking(written, "no agent is named", "name one, or remove `agents`");
        return None;
    }
    Some(written.value.clone())
}
