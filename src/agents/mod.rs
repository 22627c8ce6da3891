//! Coding agents: one engine that fires their hooks, one driver that replays in their own programs,
//! and a folder for each agent with only what differs.

pub mod claude_code;
mod codex;
mod copilot_cli;
mod error;
mod gemini_cli;
pub mod hooks;
mod kind;
mod mentions;
mod policy;
mod program;
pub mod replay;
mod session;
mod survey;

pub use error::{AgentError, NotRunnable};
pub use kind::AgentKind;
pub use mentions::Mentions;
pub use policy::{Answer, Decision, MODES, Question, SessionKind};
pub use program::Program;
pub use session::{HookRun, Session, ToolCall, Usage, main_argument};
pub use survey::Survey;
