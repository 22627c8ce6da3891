//! Static checks of a Claude Code plugin's files, with the hook surface's own reader of plugins.

mod agents;
mod command;
mod config;
mod hooks;
mod links;
mod manifests;
mod repair;
mod rules;
mod skills;

use std::path::{Path, PathBuf};

pub use config::Config;
pub use repair::{Repair, repair};
pub use rules::{Rule, Severity};

use crate::diagnostic::{Diagnostic, Excerpt, Source, Span, suggestion, tidy};
use crate::hooks::claude_code::plugin::{
    Component, ComponentKind, DefectKind, Frontmatter, Manifest, Plugin,
};
use crate::yaml::Text;

#[derive(Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
    pub repair: Option<Repair>,
}

impl Finding {
    /// Its file, line and column.
    pub fn place(&self) -> (&str, usize, usize) {
        self.diagnostic.at.as_ref().map_or(("", 1, 1), |at| (&at.file, at.line, at.column))
    }
}

/// Lints the plugin in `folder`, or each local plugin of the marketplace there.
pub fn lint(folder: &Path, config: &Config) -> Result<Vec<Finding>, Diagnostic> {
    let unreadable =
        |error| Diagnostic::new(format!("cannot read the plugin at {}: {error}", folder.display()));
    let own = Plugin::read(folder).map_err(unreadable)?;
    let mut linter = Linter { root: folder, config, findings: Vec::new() };
    let listed = linter.marketplace(folder);
    let has_parts = folder.join(Manifest::PATH).exists()
        || !own.components().is_empty()
        || ["hooks/hooks.json", "skills", ".mcp.json"]
            .iter()
            .any(|part| folder.join(part).exists());
    if !has_parts && listed.is_none() && own.defects().next().is_none() {
        return Err(Diagnostic::new(format!("{} is not a plugin", folder.display()))
            .help("name the folder that holds `.claude-plugin/`, `hooks/` or `skills/`"));
    }
    let is_marketplace = listed.is_some();
    let mut plugins = listed.unwrap_or_default();
    if has_parts || !is_marketplace {
        plugins.insert(0, own);
    }
    let mut seen = std::collections::HashSet::new();
    for plugin in plugins.iter().filter(|plugin| seen.insert(&plugin.root)) {
        linter.plugin(plugin, is_marketplace);
    }
    let mut findings = linter.findings;
    findings.sort_by(|a, b| {
        (a.place(), a.rule, &a.diagnostic.message).cmp(&(b.place(), b.rule, &b.diagnostic.message))
    });
    // A group's matcher is looked at for each of its handlers; two repairs in one line are both needed.
    findings.dedup_by(|a, b| a.diagnostic == b.diagnostic && a.repair == b.repair);
    Ok(findings)
}

struct Linter<'a> {
    root: &'a Path,
    config: &'a Config,
    findings: Vec<Finding>,
}

impl Linter<'_> {
    fn plugin(&mut self, plugin: &Plugin, is_listed: bool) {
        for defect in plugin.defects() {
            let rule = match defect.kind {
                DefectKind::ManifestSyntax => Rule::ManifestSyntax,
                DefectKind::ManifestName => Rule::ManifestName,
                DefectKind::ComponentPath => Rule::ComponentPath,
                DefectKind::HooksSyntax => Rule::HooksSyntax,
                DefectKind::HooksPlace => Rule::HooksPlace,
                DefectKind::HookEntry => Rule::HookEntry,
                DefectKind::MisspeltEvent => Rule::HookEvent,
                DefectKind::UnknownEvent => Rule::HookUnknownEvent,
            };
            self.add(rule, defect.diagnostic.clone(), None);
        }
        self.manifest(plugin, is_listed);
        for handler in &plugin.hooks.handlers {
            self.handler(plugin, handler);
        }
        let components = plugin.components();
        for component in &components {
            match (&component.frontmatter, component.kind) {
                (Frontmatter::Missing, ComponentKind::Command) => {}
                (Frontmatter::Missing, ComponentKind::Agent)
                    if component.name.eq_ignore_ascii_case("readme") => {}
                (Frontmatter::Missing, _) => {
                    let help = "start the file with `---`, a `description:` and `---`";
                    self.report(
                        Rule::FrontmatterMissing,
                        &first_line(component),
                        "with no frontmatter, this is not offered to the model",
                        help,
                    );
                }
                (Frontmatter::Broken(problems), _) => {
                    for problem in problems {
                        self.add(Rule::FrontmatterSyntax, problem.clone(), None);
                    }
                }
                (Frontmatter::Parsed(_), ComponentKind::Skill) => self.skill(component),
                (Frontmatter::Parsed(_), ComponentKind::Agent) => self.agent(component),
                (Frontmatter::Parsed(_), ComponentKind::Command) => {}
            }
        }
        self.pinned_agents(&components);
        self.files(plugin, &components);
    }

    fn report(
        &mut self,
        rule: Rule,
        span: &Span,
        message: impl Into<String>,
        help: impl AsRef<str>,
    ) {
        self.add(rule, Diagnostic::at(span, message).help(help), None);
    }

    /// Reports `key` unless it is known.
    fn key(&mut self, rule: Rule, key: &Text, known: &[&str]) {
        if !known.contains(&key.as_str()) {
            let message = format!("unknown key `{}` is ignored", key.value);
            self.report(rule, &key.span, message, suggestion(key, known.iter().copied()));
        }
    }

    /// Reports on a file as a whole.
    fn report_file(
        &mut self,
        rule: Rule,
        path: impl Into<PathBuf>,
        message: impl Into<String>,
        help: impl AsRef<str>,
    ) {
        self.report(rule, &Source::new(path, "").span(0..0), message, help);
    }

    fn add(&mut self, rule: Rule, mut diagnostic: Diagnostic, repair: Option<Repair>) {
        let at = diagnostic
            .at
            .get_or_insert_with(|| Box::new(Excerpt::of(&Source::new(self.root, "").span(0..0))));
        let path = tidy(at.file.as_ref());
        at.file = path.display().to_string();
        if let Some(severity) =
            self.config.severity(rule).filter(|_| !self.config.excludes(self.root, &path))
        {
            self.findings.push(Finding { rule, severity, diagnostic, repair });
        }
    }
}

fn first_line(component: &Component) -> Span {
    component.source.span(0..usize::MAX)
}

fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    })
}
