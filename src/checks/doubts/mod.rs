//! Where doubts are raised.

pub mod absent;
pub mod effects;
pub mod findings;
