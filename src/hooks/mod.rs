//! How coding agents treat hooks. What is true of one agent alone is in that agent's folder.

mod agent;
mod call;
pub mod claude_code;
pub mod codex;
pub mod copilot_cli;
mod defect;
mod dialect;
mod event;
mod firing;
pub mod gemini_cli;
mod intent;
mod outcome;
mod pattern;
pub mod shape;
mod survey;
pub mod translated;

use std::sync::Arc;

pub use agent::AgentKind;
pub use call::{Call, Caller, Post, Reply};
use claude_code::ClaudeCode;
pub use defect::{Defect, DefectKind, Loss};
pub use dialect::{Dialect, HookSession, NotRunnable, Scene, Unfired};
pub use event::Event;
pub use firing::{Firing, Response, Said, ToolRequest, Verdict};
pub use intent::Intent;
pub use outcome::{Flaw, HookOutcome, Permission};
pub use survey::Survey;
use translated::{Rules, Translated};

/// The rules of an agent for which cases are translated. They are written in Claude Code's words.
pub fn rules_of(agent: AgentKind) -> Option<&'static dyn Rules> {
    match agent {
        AgentKind::ClaudeCode => None,
        AgentKind::Codex => Some(&codex::Codex),
        AgentKind::GeminiCli => Some(&gemini_cli::GeminiCli),
        AgentKind::CopilotCli => Some(&copilot_cli::CopilotCli),
    }
}

/// `agent`, with the plugin that Claude Code has.
pub fn dialect(agent: AgentKind, claude_code: &Arc<ClaudeCode>) -> Arc<dyn Dialect> {
    match rules_of(agent) {
        Some(rules) => Arc::new(Translated { rules, plugin: claude_code.plugin.clone() }),
        None => Arc::clone(claude_code) as _,
    }
}

/// The files and folders of a workspace in which `agent` looks for hooks. `~/` is HOME.
pub fn config_places(agent: AgentKind) -> &'static [&'static str] {
    rules_of(agent).map_or(&claude_code::SETTINGS_FILES, Rules::config_places)
}
