//! Drives the `gateproof` program as a user would.

mod agent;
mod audit;
mod authoring;
mod bless;
mod browser;
mod ci_formats;
mod command_line;
mod commands;
mod compiling;
mod evals;
mod faults;
mod hook_decisions;
mod hook_firing;
mod lint;
mod manual;
mod model;
mod mutation;
mod profiles;
mod recordings;
mod reports;
mod repository;
mod reruns;
mod seeding;
mod supervision;
mod support;
mod xfail;
