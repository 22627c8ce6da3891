//! Plays a coding agent's part: fires hooks as Claude Code would, or drives the real one.

pub mod hooks;
