//! What a run of an agent's own program against a scripted model is made of.

mod cli;
mod mcp;
mod play;
mod script;
mod server;

pub use cli::{Cli, Visible};
pub use mcp::mcp_parts;
pub use play::{DUMMY_KEY, Executable, Play, Played, between};
pub use script::{LAST_WORD, Script, Turn, is_in_workspace};
pub use server::{Response, serve};
