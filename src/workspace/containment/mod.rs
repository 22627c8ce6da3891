//! Keeps a command's writes in its workspace and its connections on this machine, and tells what it tried.
//!
//! This guards against accidents. Code that means to get out can.

mod allowance;
mod attempt;
mod confinement;
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux asks for rulings"))]
mod guard;
mod resolve;
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
mod system;
mod turns;

use std::sync::LazyLock;

pub use allowance::Allowance;
pub use attempt::Attempt;
pub use confinement::{Confinement, SpareSandboxes};
pub use guard::{AgentProcess, Guard, is_interpreters_cache};
pub use turns::{CaseTurn, CaseTurns, Sharing};

/// Why this system cannot contain commands, if it cannot.
pub fn obstacle() -> Option<&'static str> {
    static FOUND: LazyLock<Option<String>> = LazyLock::new(system::obstacle);
    FOUND.as_deref()
}
