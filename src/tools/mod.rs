//! Uses of trials, or of a plugin's files. They read verdicts, never judge for themselves, and return data.

pub mod audit;
pub mod bless;
pub mod eval;
pub mod lint;
pub mod sweep;
