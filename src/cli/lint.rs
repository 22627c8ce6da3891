//! `gateproof lint`.

use std::path::{Path, PathBuf};

use super::output::{from_repository, is_on_github};
use super::{Exit, Failure, console};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, count, tidy};
use crate::case::spec::SUITE_FILE;
use crate::report;
use crate::tools::lint::{Config, Rule, Severity, has_nothing_to_lint, lint, lint_as, repair};
use crate::workspace::Host;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Source snippets
    #[default]
    Text,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(clap::Args)]
pub struct Args {
    /// A plugin, a marketplace, or a project with a .claude folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Report what this agent would drop or ignore: claude-code, codex, gemini-cli or copilot-cli. Repeat it for several
    #[arg(long = "as", value_name = "AGENT")]
    agents: Vec<AgentKind>,
    /// What goes to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Make the safe repairs: quoting the root, the executable bit, a matcher's letter case
    #[arg(long)]
    fix: bool,
    /// Exit 0 if DIR has no plugin and no `.claude` folder
    #[arg(long)]
    if_present: bool,
    /// List the rules that apply to this file, and lint nothing
    #[arg(long, value_name = "FILE", conflicts_with = "fix")]
    explain: Option<PathBuf>,
    /// List every rule, and lint nothing
    #[arg(long, conflicts_with_all = ["fix", "explain"])]
    rules: bool,
    /// The gateproof.yaml whose `lint` settings apply [default: the one in DIR, or in DIR/cases]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let folder = tidy(&args.folder);
    let usual = ["", "cases"].map(|suite| tidy(&folder.join(suite).join(SUITE_FILE)));
    let file = args.config.clone().or_else(|| usual.into_iter().find(|file| file.exists()));
    let config = file.map(|file| Config::load(&file)).transpose()?.unwrap_or_default();
    if args.rules || args.explain.is_some() {
        return console::data(&listing(&config, &folder, args.explain.as_deref()))
            .map(|()| Exit::Success);
    }
    if args.if_present
        && args.agents.iter().all(|agent| agent.is_native())
        && has_nothing_to_lint(&folder)
    {
        console::err("there is no plugin to lint\n");
        return Ok(Exit::Success);
    }
    let lint = |folder, config| -> Result<Vec<_>, Diagnostic> {
        let agents =
            if args.agents.is_empty() { &[AgentKind::default()] } else { &args.agents[..] };
        let of_agent = |agent: AgentKind| {
            if agent.is_native() {
                lint(folder, config)
            } else {
                lint_as(agent.dialect(), folder, config)
            }
        };
        let each: Result<Vec<_>, _> =
            AgentKind::all().filter(|agent| agents.contains(agent)).map(of_agent).collect();
        Ok(each?.into_iter().flatten().collect())
    };
    let mut findings = lint(&folder, &config)?;
    if args.fix {
        console::err(&format!("made {}\n", count(repair(&findings)?, "repair")));
        findings = lint(&folder, &config)?;
    }
    let annotations = || report::lint::annotations(&findings, &|file| from_repository(file, host));
    match args.format {
        Format::Text => console::out(
            &(is_on_github(host).then(annotations).unwrap_or_default()
                + &report::lint::text(&findings)),
        ),
        Format::Json => console::data(&report::lint::json(&findings)),
        Format::Sarif => console::data(&report::lint::sarif(&findings)),
        Format::Github => console::data(&annotations()),
    }?;
    Ok(Exit::red_if(
        findings.iter().any(|finding| args.strict || finding.severity == Severity::Error),
    ))
}

/// The rules that are on for `file`, or with none all that there are.
fn listing(config: &Config, folder: &Path, file: Option<&Path>) -> String {
    let applies = |rule: Rule| {
        file.is_none_or(|file| {
            rule.applies_to(file)
                && config.severity(rule).is_some()
                && !config.excludes(folder, &tidy(file))
        })
    };
    let line = |rule: &Rule| {
        format!(
            "{:<22}{:<9}{}\n",
            rule.id(),
            config.severity(*rule).map_or("off", Severity::name),
            rule.summary()
        )
    };
    Rule::ALL.iter().filter(|rule| applies(**rule)).map(line).collect()
}
