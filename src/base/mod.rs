//! What knows nothing of gates: diagnostics, YAML and shell syntax.

pub mod diagnostic;
pub mod shell;
pub mod yaml;

pub mod builtin;
