//! Drives the `gateproof` program as a user would.

mod agent;
mod command_line;
mod commands;
mod compiling;
mod faults;
mod hook_decisions;
mod hook_firing;
mod profiles;
mod recordings;
mod reports;
mod repository;
mod seeding;
mod supervision;
mod support;
mod xfail;
