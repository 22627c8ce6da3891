//! The coding agents whose hooks can be tested.

use std::fmt;
use std::str::FromStr;

use schemars::json_schema;
use serde::{Deserialize, Serialize};

use super::hooks::{About, Dialect};
use super::replay::Cli;
use super::{claude_code, codex, copilot_cli, gemini_cli};
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml::{Decode, Node, named_schema};

/// In the order of the matrix. A case that names none is run as the first.
static AGENTS: &[&dyn Agent] =
    &[&claude_code::ClaudeCode, &codex::Codex, &gemini_cli::GeminiCli, &copilot_cli::CopilotCli];

trait Agent: Dialect + Cli {}

impl<T: Dialect + Cli> Agent for T {}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct AgentKind(usize);

impl AgentKind {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..AGENTS.len()).map(Self)
    }

    pub fn dialect(self) -> &'static dyn Dialect {
        AGENTS[self.0]
    }

    pub fn cli(self) -> &'static dyn Cli {
        AGENTS[self.0]
    }

    pub fn about(self) -> &'static About {
        self.dialect().about()
    }

    pub fn id(self) -> &'static str {
        self.about().id
    }

    pub fn title(self) -> &'static str {
        self.about().title
    }

    pub fn is_native(self) -> bool {
        self.about().is_native
    }

    /// What follows a case's name to tell this agent's run of it from the default one.
    pub fn suffix(agent: Option<Self>) -> String {
        let other = agent.filter(|agent| *agent != Self::default());
        other.map(|agent| format!(" [{agent}]")).unwrap_or_default()
    }
}

impl fmt::Display for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl fmt::Debug for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for AgentKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::all().find(|agent| agent.id() == name);
        known.ok_or_else(|| suggestion(name, Self::all().map(Self::id)))
    }
}

impl From<AgentKind> for &str {
    fn from(agent: AgentKind) -> Self {
        agent.id()
    }
}

impl TryFrom<String> for AgentKind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map_err(|help| format!("unknown agent `{name}`; {help}"))
    }
}

impl Decode for AgentKind {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let name = String::decode(node, problems)?;
        let refuse = |help| problems.error(node, format!("unknown value `{name}`"), help);
        Self::from_str(&name).map_err(refuse).ok()
    }
}

named_schema!("AgentKind" for AgentKind, |_| {
    let ids = Vec::from_iter(Self::all().map(Self::id));
    json_schema!({"type": "string", "enum": ids, "description": "A coding agent."})
});
