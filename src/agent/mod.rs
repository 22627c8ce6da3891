//! Plays a coding agent's part: fires hooks as its dialect says, or drives the real program.

#[cfg(feature = "cli")]
mod claude_code;
mod fire;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod translated;

#[cfg(feature = "cli")]
pub use claude_code::Agent;
#[cfg(feature = "cli")]
pub use claude_code::Happening;
#[cfg(feature = "cli")]
pub use claude_code::Live;
#[cfg(feature = "cli")]
pub use claude_code::Played;
#[cfg(feature = "cli")]
pub use claude_code::Setup;
#[cfg(feature = "cli")]
pub use claude_code::Stream;
#[cfg(feature = "cli")]
pub use claude_code::Unreplayable;
pub use fire::Prepared;
#[cfg(feature = "cli")]
pub use translated::Program;
