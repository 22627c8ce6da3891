//! The arguments that say which cases are meant, and against what.

use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::Glob;
use rayon::prelude::*;

use super::Failure;
use crate::diagnostic::Diagnostic;
use crate::machine::Host;
use crate::plan::Overrides;
use crate::source::{self, Entry};
use crate::spec::CASE_FILE;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "What is under test")]
pub struct Target {
    /// A built-in profile or a profile file, in place of the suite's
    #[arg(long, value_name = "NAME|FILE")]
    pub target: Option<String>,
    /// The target's program
    #[arg(long, value_name = "PATH")]
    pub bin: Option<PathBuf>,
    /// The Claude Code plugin whose hooks are fired
    #[arg(long, value_name = "DIR")]
    pub plugin: Option<PathBuf>,
    /// The limit for each command, such as 30s; a case's own `timeout` still wins
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    pub timeout: Option<Duration>,
    /// Fail a case that has a doubt, as `strict: true` in gateproof.yaml does
    #[arg(long)]
    pub strict: bool,
}

impl Target {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            target: self.target.clone(),
            bin: self.bin.clone(),
            plugin: self.plugin.clone(),
            timeout: self.timeout,
            strict: self.strict,
        }
    }
}

#[derive(clap::Args, Clone)]
pub struct Selection {
    /// Cases, suites, or folders that hold them [default: ./cases if it exists, else .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only cases whose name holds this text, or matches this glob. Repeat it for any of several
    #[arg(long, value_name = "PATTERN", help_heading = "Which cases")]
    filter: Vec<String>,
    /// Only cases with this tag. Repeat it for any of several
    #[arg(long, help_heading = "Which cases")]
    tag: Vec<String>,
    #[command(flatten)]
    pub target: Target,
}

impl Selection {
    pub fn paths(&self) -> Vec<PathBuf> {
        let default = if Path::new("cases").is_dir() { "cases" } else { "." };
        if self.paths.is_empty() { vec![default.into()] } else { self.paths.clone() }
    }

    /// Whether whole suites are selected, so that a case which is not among them is gone.
    pub fn is_whole(&self) -> bool {
        self.filter.is_empty()
            && self.tag.is_empty()
            && self.paths.iter().all(|path| path.is_dir() && !path.join(CASE_FILE).exists())
    }

    /// The selected cases. It is a failure if there are none.
    pub fn entries(&self, host: &Host) -> Result<Vec<Entry>, Failure> {
        let mut entries = source::find(&self.paths(), &self.target.overrides(), host)?;
        let found = entries.len();
        let globs: Vec<_> = self
            .filter
            .iter()
            .filter_map(|pattern| Some(Glob::new(pattern).ok()?.compile_matcher()))
            .collect();
        let is_named = |name: &String| {
            self.filter.iter().any(|text| name.contains(text))
                || globs.iter().any(|glob| glob.is_match(name))
        };
        // The suite's name counts only in a pattern with a slash: "cases" would otherwise match all.
        let with_suite = self.filter.iter().any(|pattern| pattern.contains('/'));
        entries.retain(|entry| {
            self.filter.is_empty() || is_named(&entry.name) || (with_suite && is_named(&entry.id()))
        });
        if !self.tag.is_empty() {
            // A case that does not compile may have the tag, so it stays and is reported.
            let is_tagged = |entry: &Entry| {
                entry.tags().iter().any(|tag| self.tag.contains(tag)) || entry.compile().is_err()
            };
            entries = entries.into_par_iter().filter(is_tagged).collect();
        }
        if entries.is_empty() {
            return Err(Diagnostic::new(format!("no case is selected, out of {found}"))
                .help("`gateproof list` prints their names")
                .into());
        }
        Ok(entries)
    }
}

pub fn parse_timeout(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "write a time above zero with its unit, such as 30s or 500ms".to_owned())
}
