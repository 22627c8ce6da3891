//! A profile's check, fix and context.

use std::sync::Arc;

use regex::Regex;

use super::template::Templates;
use super::{ErrorSign, Exits, Listing, Report, Template};
use crate::base::diagnostic::Diagnostics;
use crate::gate::spec::profile as spec;
use crate::gate::{Field, pattern};
use crate::workspace::{Launch, RelPath};

#[derive(Debug)]
pub struct Check {
    pub command: Template,
    pub exits: Exits,
    /// Whether it reports on the whole project, whatever path it is given.
    pub whole_project: bool,
    pub reads_stdin: bool,
    pub report: Report,
}

impl Check {
    pub(super) fn compile(
        spec: &spec::Check,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let command = templates.command(&spec.command, &["path", "args"], problems);
        let exits = Exits::compile(spec.exit.as_ref(), true, problems);
        let report = Report::compile(&spec.report, problems)?;
        let whole_project = spec.scope.as_ref().filter(|scope| scope.value == spec::Scope::Project);
        if let Some(scope) = whole_project.filter(|_| !report.supplies(Field::File)) {
            problems.error(
                scope,
                "findings cannot be filtered by path without their file",
                "add `file` to the report's `fields`",
            );
        }
        if let Some(edit) =
            spec.report.edit.as_ref().filter(|_| whole_project.is_some() || report.is_sarif)
        {
            problems.error(
                edit,
                "`edit` cannot be read from SARIF, or under `scope: project`",
                "remove it",
            );
        }
        Some(Self {
            command,
            exits,
            whole_project: whole_project.is_some(),
            reads_stdin: spec.stdin == Some(true),
            report,
        })
    }
}

#[derive(Debug)]
pub struct Fix {
    pub command: Template,
    pub exits: Exits,
    pub reads_stdin: bool,
    pub prints: Prints,
    pub errors: Vec<ErrorSign>,
    pub loops: Option<Regex>,
    pub breaks_syntax: Option<Regex>,
    pub skips_by_path: bool,
    pub is_one_pass: bool,
}

/// What a fix's standard output is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prints {
    /// Nothing that counts: it changes the files itself.
    Messages,
    Patch,
    File,
}

impl Fix {
    pub(super) fn compile(
        spec: &spec::Fix,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let reads_stdin = spec.stdin == Some(true);
        let prints = match (spec.patch, &spec.prints_file) {
            (Some(true), file) => {
                if let Some(file) = file.as_ref().filter(|file| file.value) {
                    problems.error(
                        file,
                        "`patch` and `prints_file` both say what is printed",
                        "keep one",
                    );
                }
                Prints::Patch
            }
            (_, file) if file.as_ref().map_or(reads_stdin, |file| file.value) => Prints::File,
            _ => Prints::Messages,
        };
        Self {
            command: templates.command(&spec.command, &["path", "args"], problems),
            exits: Exits::compile(spec.exit.as_ref(), false, problems),
            reads_stdin,
            prints,
            errors: ErrorSign::compile_all(&spec.errors, false, problems),
            is_one_pass: spec.one_pass == Some(true),
            skips_by_path: spec.skips_by_path == Some(true),
            loops: spec.loops.as_ref().and_then(|text| pattern(text, problems)),
            breaks_syntax: spec.breaks_syntax.as_ref().and_then(|text| pattern(text, problems)),
        }
    }
}

#[derive(Debug)]
pub struct Context {
    pub command: Template,
    pub exits: Exits,
    pub allow_empty: bool,
    pub list: Option<Listing>,
}

impl Context {
    pub(super) fn compile(
        spec: &spec::Context,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Self {
        Self {
            command: templates.command(&spec.command, &["path"], problems),
            exits: Exits::compile(spec.exit.as_ref(), false, problems),
            allow_empty: spec.allow_empty.unwrap_or(false),
            list: spec.list.as_ref().and_then(|list| Listing::compile(list, problems)),
        }
    }
}

/// One of a profile's commands, made ready for one path.
#[derive(Debug)]
pub struct GateCall<T> {
    pub of: Arc<T>,
    pub path: RelPath,
    pub launch: Launch,
    /// Whether the case's arguments stand in place of the path, which the command is then not given.
    pub has_own_args: bool,
}

impl<T> Clone for GateCall<T> {
    fn clone(&self) -> Self {
        Self {
            of: Arc::clone(&self.of),
            path: self.path.clone(),
            launch: self.launch.clone(),
            has_own_args: self.has_own_args,
        }
    }
}

impl GateCall<Fix> {
    /// Whether the path is among the command's arguments.
    pub fn takes_path(&self) -> bool {
        let path = self.path.to_string();
        self.of.reads_stdin || self.launch.args.iter().any(|arg| arg.contains(&path))
    }
}
