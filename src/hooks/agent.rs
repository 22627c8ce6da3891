//! The coding agents whose hooks can be tested.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::suggestion;
use crate::base::yaml::decode_words;

/// A coding agent.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum AgentKind {
    #[default]
    ClaudeCode,
    Codex,
    GeminiCli,
    CopilotCli,
}

decode_words!(AgentKind: "claude-code" => ClaudeCode, "codex" => Codex, "gemini-cli" => GeminiCli, "copilot-cli" => CopilotCli);

impl AgentKind {
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::GeminiCli, Self::CopilotCli];

    /// Its name in files, flags and reports.
    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::CopilotCli => "copilot-cli",
        }
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::GeminiCli => "Gemini CLI",
            Self::CopilotCli => "Copilot CLI",
        }
    }

    pub fn npm_package(self) -> &'static str {
        match self {
            Self::ClaudeCode => "@anthropic-ai/claude-code",
            Self::Codex => "@openai/codex",
            Self::GeminiCli => "@google/gemini-cli",
            Self::CopilotCli => "@github/copilot",
        }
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

impl FromStr for AgentKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|agent| agent.id() == name);
        known.ok_or_else(|| suggestion(name, Self::ALL.map(Self::id)))
    }
}
