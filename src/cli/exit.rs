//! How the program ends.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use crate::base::diagnostic::Diagnostic;
use crate::report::data::Report;
use crate::workspace::Interrupt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Success,
    /// Something was found wanting.
    Red,
    /// What was asked for could not be tried.
    Invalid,
    Interrupted(Interrupt),
}

impl Exit {
    pub fn of(report: &Report) -> Self {
        match report.interrupted {
            Some(signal) => Self::Interrupted(signal),
            None if report.cases.iter().any(|case| !case.invalid.is_empty()) => Self::Invalid,
            None => Self::red_if(report.cases.iter().any(|case| case.status.is_red())),
        }
    }

    pub fn red_if(is_red: bool) -> Self {
        if is_red { Self::Red } else { Self::Success }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Red => 1,
            Exit::Invalid => 2,
            Exit::Interrupted(Interrupt::Hangup) => 129,
            Exit::Interrupted(Interrupt::Int) => 130,
            Exit::Interrupted(Interrupt::Term) => 143,
        })
    }
}

/// Why a command could not do its work.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn cannot(verb: &str, path: &Path, why: impl Display) -> Self {
        Diagnostic::cannot(verb, path, why).into()
    }

    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }
}
