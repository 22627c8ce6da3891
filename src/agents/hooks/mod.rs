//! The one hook engine. It selects and calls an event's hooks, and checks their answers; a
//! [`Dialect`] says what one agent does differently.

mod call;
mod defect;
mod dialect;
mod effect;
mod event;
mod files;
mod fire;
mod firing;
mod installation;
mod intent;
mod mistake;
mod outcome;
mod pattern;
mod registry;
mod scene;
pub mod shape;
mod tool;

pub use call::{HookCall, Post, Reply};
pub use defect::{Defect, DefectKind, Loss};
pub use dialect::{Asked, Dialect};
pub use effect::{Effect, Heard};
pub use event::Event;
pub use files::{Files, Syntax};
pub use fire::{Prepared, set_scene};
pub use firing::{Firing, Response, Said, ToolRequest, Verdict, merge};
pub use installation::{Installation, Package};
pub use intent::{Intent, Phrasing};
pub use mistake::{DECIDING_KEYS, says_missing};
pub use outcome::{Flaw, HookCost, HookOutcome, Overruling, Permission};
pub use pattern::{Backtracks, Pattern};
pub use registry::{HandlerKind, Hook, Origin, Registry, WrittenHandler, handlers, subject_of};
pub use scene::{About, Scene, session_of};
pub use tool::{ToolAction, ToolUse, expand, folded, unique_tail};
