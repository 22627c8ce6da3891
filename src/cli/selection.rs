//! The arguments that say which cases are meant, and against what.

use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::{Glob, GlobMatcher};
use rayon::prelude::*;

use super::{Failure, console};
use crate::agents::AgentKind;
use crate::base::diagnostic::Diagnostic;
use crate::case::source::FoundCase;
use crate::case::spec::CASE_FILE;
use crate::case::{Overrides, source};
use crate::checks::{Doubt, doubts};
use crate::report;
use crate::report::data::Report;
use crate::workspace::Host;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "What is under test")]
pub struct Target {
    /// A built-in profile or a profile file, in place of the suite's
    #[arg(long, value_name = "NAME|FILE")]
    pub target: Option<String>,
    /// The linter's program, in place of the one on your PATH
    #[arg(long, value_name = "PATH")]
    pub bin: Option<PathBuf>,
    /// The Claude Code plugin whose hooks are fired
    #[arg(long, value_name = "DIR")]
    pub plugin: Option<PathBuf>,
    /// Fire hooks as claude-code, codex, gemini-cli or copilot-cli does, in place of the suite's `agents`. Can be repeated
    #[arg(long = "as", value_name = "AGENT")]
    pub agents: Vec<AgentKind>,
    /// The limit for each command, such as 30s; a case's own `timeout` still wins
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    pub timeout: Option<Duration>,
    /// Fail a case that has a doubt, even if gateproof.yaml has `strict: false`
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Only warn of a doubt, as `strict: false` in gateproof.yaml does
    #[arg(long, overrides_with = "strict")]
    no_strict: bool,
}

impl Target {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            target: self.target.clone(),
            bin: self.bin.clone(),
            plugin: self.plugin.clone(),
            timeout: self.timeout,
            strict: (self.strict || self.no_strict).then_some(self.strict),
            agents: self.agents.clone(),
        }
    }
}

#[derive(clap::Args, Clone)]
pub struct Selection {
    /// Cases, suites, or folders that hold them [default: ./cases if it exists, else .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only cases whose name contains this text or matches this glob. Can be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Which cases")]
    filter: Vec<String>,
    /// Only cases with this tag. Can be repeated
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
    pub fn entries(&self, host: &Host) -> Result<Vec<FoundCase>, Failure> {
        let (entries, doubts) = self.select(host)?;
        let mut report = Report::default();
        report.doubt(&doubts);
        console::err(&report::notices(&report));
        Ok(entries)
    }

    /// The same, but the doubts about the choice are returned and not printed.
    pub fn select(&self, host: &Host) -> Result<(Vec<FoundCase>, Vec<Doubt>), Failure> {
        let (mut entries, mut doubts) =
            source::find(&self.paths(), &self.target.overrides(), host)?;
        let found = entries.len();
        let filters: Vec<_> = self.filter.iter().map(|pattern| Filter::new(pattern)).collect();
        let unused =
            filters.iter().filter(|filter| !entries.iter().any(|entry| filter.selects(entry)));
        let mut idle: Vec<_> =
            unused.map(|filter| format!("--filter `{}`", filter.pattern)).collect();
        let is_named = |entry: &FoundCase| {
            filters.is_empty() || filters.iter().any(|filter| filter.selects(entry))
        };

        if self.tag.is_empty() {
            entries.retain(is_named);
        } else {
            let tags: Vec<_> = entries.par_iter().map(FoundCase::tags).collect();
            let unused = self.tag.iter().filter(|tag| !tags.iter().any(|own| own.contains(tag)));
            idle.extend(unused.map(|tag| format!("--tag `{tag}`")));
            // A case that does not compile may have the tag, and must not vanish.
            let is_chosen = |(entry, own): &(FoundCase, Vec<String>)| {
                is_named(entry)
                    && (own.iter().any(|tag| self.tag.contains(tag)) || entry.compile().is_err())
            };
            entries = entries
                .into_par_iter()
                .zip(tags)
                .filter(is_chosen)
                .map(|(entry, _)| entry)
                .collect();
        }
        if entries.is_empty() {
            return Err(Diagnostic::new(format!("no case is selected, out of {found}"))
                .help("`gateproof list` prints their names")
                .into());
        }
        let idle = idle.iter().map(|flag| doubts::case::idle_flag(flag));
        if idle.len() > 0 && entries.iter().any(FoundCase::is_strict) {
            return Err(Failure(idle.map(|doubt| doubt.diagnostic(None)).collect()));
        }
        doubts.extend(idle);
        Ok((entries, doubts))
    }
}

struct Filter<'a> {
    pattern: &'a str,
    glob: Option<GlobMatcher>,
}

impl<'a> Filter<'a> {
    fn new(pattern: &'a str) -> Self {
        Self { pattern, glob: Glob::new(pattern).ok().map(|glob| glob.compile_matcher()) }
    }

    /// Only a pattern with a slash is tried on the suite's name too.
    fn selects(&self, entry: &FoundCase) -> bool {
        let fits = |name: &str| {
            name.contains(self.pattern)
                || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
        };
        fits(&entry.name)
            || (self.pattern.contains('/') && fits(&format!("{}/{}", entry.suite_name, entry.name)))
    }
}

pub fn parse_timeout(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "write a time above zero with its unit, such as 30s or 500ms".to_owned())
}
