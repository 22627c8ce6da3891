//! Static checks of a Claude Code plugin's files, with the hook surface's own reader of plugins.

mod agents;
mod command;
mod config;
mod files;
mod hooks;
mod links;
mod manifests;
mod mcp;
mod mentions;
mod other_agents;
mod repair;
mod rules;
mod skills;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use config::Config;
pub use other_agents::lint_as;
pub use repair::{Repair, repair};
pub use rules::{Rule, Severity};

use crate::agents::AgentKind;
use crate::agents::claude_code::plugin::{
    Component, ComponentKind, Frontmatter, Hooks, Manifest, PermissionRule, Plugin, Settings,
};
use crate::agents::hooks::{Defect, DefectKind};
use crate::base::diagnostic::{Diagnostic, Excerpt, Source, Span, parent_of, suggestion, tidy};
use crate::base::yaml::Text;

#[derive(Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
    pub repair: Option<Repair>,
    /// The further places of a finding that is folded.
    pub also: Vec<Excerpt>,
}

/// More findings alike than this are folded into one.
const MOST_ALIKE: usize = 3;

impl Finding {
    /// Its file, line and column.
    pub fn place(&self) -> (&str, usize, usize) {
        self.diagnostic.at.as_ref().map_or(("", 1, 1), |at| (&at.file, at.line, at.column))
    }
}

fn has_parts(folder: &Path, own: &Plugin) -> bool {
    !own.components().is_empty()
        || [Manifest::PATH, "hooks/hooks.json", "skills"]
            .iter()
            .any(|part| folder.join(part).exists())
}

/// Whether `folder` can be read, and has nothing of a plugin, a marketplace or a project's `.claude`.
pub fn has_nothing_to_lint(folder: &Path) -> bool {
    [".claude", ".claude-plugin", ".mcp.json"].iter().all(|name| !folder.join(name).exists())
        && Plugin::read(folder).is_ok_and(|own| {
            !has_parts(folder, &own)
                && !own.root.ends_with(".claude")
                && own.defects().next().is_none()
        })
}

/// Lints the plugin in `folder`, each local plugin of the marketplace there, or a project's `.claude`.
pub fn lint(folder: &Path, config: &Config) -> Result<Vec<Finding>, Diagnostic> {
    let unreadable = |error| Diagnostic::cannot("read the plugin at", folder, error);
    let own = Plugin::read(folder).map_err(unreadable)?;
    let mut linter =
        Linter { root: folder, config, findings: Vec::new(), cleared_names: Vec::new() };
    let listed = linter.marketplace(folder);
    let project = Some(if own.root.ends_with(".claude") {
        folder.to_owned()
    } else {
        folder.join(".claude")
    })
    .filter(|claude| claude.is_dir() && listed.is_none() && !folder.join(Manifest::PATH).exists());
    let has_parts =
        has_parts(folder, &own) || (project.is_none() && folder.join(".mcp.json").exists());
    if let Some(claude) = &project {
        linter.project(&Plugin::read(claude).map_err(unreadable)?);
        if !has_parts || claude == folder {
            return Ok(in_order(linter.findings));
        }
    }
    if !has_parts && listed.is_none() && own.defects().next().is_none() {
        return Err(Diagnostic::new(format!("{} is not a plugin", folder.display())).help(
            "name the folder that holds `.claude-plugin/`, `hooks/`, `skills/` or `.claude/`",
        ));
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
    Ok(in_order(linter.findings))
}

fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| {
        (a.place(), a.rule, &a.diagnostic.message).cmp(&(b.place(), b.rule, &b.diagnostic.message))
    });
    // A group's matcher is looked at for each of its handlers; two repairs in one line are both needed.
    findings.dedup_by(|a, b| a.diagnostic == b.diagnostic && a.repair == b.repair);
    folded(findings)
}

fn folded(findings: Vec<Finding>) -> Vec<Finding> {
    let key = |finding: &Finding| (finding.rule, finding.diagnostic.message.clone());
    let mut alike = BTreeMap::<_, Vec<Excerpt>>::new();
    for finding in findings.iter().filter(|finding| finding.rule.folds()) {
        alike.entry(key(finding)).or_default().extend(finding.diagnostic.at.as_deref().cloned());
    }
    alike.retain(|_, places| places.len() > MOST_ALIKE);
    let fold = |mut finding: Finding| {
        if let Some(places) = alike.get_mut(&key(&finding)) {
            // Only the first of them finds the places still there.
            finding.also = std::mem::take(places).split_first()?.1.to_vec();
            finding.diagnostic.message +=
                &format!(", here and in {} more places", finding.also.len());
        }
        Some(finding)
    };
    findings.into_iter().filter_map(fold).collect()
}

/// Whose hooks and components are looked at.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Plugin(&'a Plugin),
    /// A skill or a command of this plugin.
    SkillOf(&'a Plugin),
    /// The project in this folder.
    Project(&'a Path),
}

struct Linter<'a> {
    root: &'a Path,
    config: &'a Config,
    findings: Vec<Finding>,
    /// The names of plugins that their marketplace has answered for.
    cleared_names: Vec<String>,
}

impl Linter<'_> {
    fn plugin(&mut self, plugin: &Plugin, is_listed: bool) {
        // A plugin that is for other agents too may have their events in the same file.
        let is_meant = |agent: &AgentKind| {
            agent.about().own_manifests.iter().any(|name| plugin.folder.join(name).exists())
        };
        let others = Vec::from_iter(AgentKind::all().filter(is_meant));
        let is_theirs = |defect: &Defect| {
            let name = defect.diagnostic.message.split('`').nth(1).unwrap_or_default();
            defect.kind == DefectKind::UnknownEvent
                && others.iter().any(|agent| agent.dialect().knows_event(name))
        };
        self.defects(plugin.defects().filter(|defect| !is_theirs(defect)));
        self.manifest(plugin, is_listed);
        self.mcp_of_plugin(plugin);
        for handler in &plugin.hooks.handlers {
            self.handler(Owner::Plugin(plugin), handler);
        }
        self.components(plugin, Owner::Plugin(plugin));
    }

    /// `claude` is a project's `.claude` folder, whose parts lie as a plugin's do.
    fn project(&mut self, claude: &Plugin) {
        let project = &parent_of(&claude.folder);
        for name in ["settings.json", "settings.local.json"] {
            let path = claude.folder.join(name);
            if path.exists() {
                let Settings { hooks, node } = Settings::read(&path, &path.to_string_lossy());
                self.hooks(&hooks, Owner::Project(project));
                for rule in node.iter().flat_map(PermissionRule::all_in) {
                    if let Some(dead) = rule.why_dead() {
                        self.report(
                            Rule::Permission,
                            &rule.span,
                            format!("this rule has no effect: {}", dead.why),
                            dead.help,
                        );
                    }
                }
            }
        }
        self.mcp_file(&project.join(".mcp.json"));
        self.components(claude, Owner::Project(project));
    }

    fn hooks(&mut self, hooks: &Hooks, owner: Owner<'_>) {
        self.defects(&hooks.defects);
        for handler in &hooks.handlers {
            self.handler(owner, handler);
        }
    }

    fn defects<'d>(&mut self, defects: impl IntoIterator<Item = &'d Defect>) {
        for defect in defects {
            let rule = match defect.kind {
                DefectKind::ManifestSyntax => Rule::ManifestSyntax,
                DefectKind::ManifestName => Rule::ManifestName,
                DefectKind::Schema => Rule::Schema,
                DefectKind::ComponentPath => Rule::ComponentPath,
                DefectKind::HooksSyntax => Rule::HooksSyntax,
                DefectKind::HooksPlace => Rule::HooksPlace,
                DefectKind::HookEntry => Rule::HookEntry,
                DefectKind::MisspeltEvent => Rule::HookEvent,
                DefectKind::UnknownEvent => Rule::HookUnknownEvent,
                DefectKind::IgnoredKey => Rule::HookKey,
                DefectKind::DeadMatcher => Rule::HookMatcher,
                DefectKind::Variable => Rule::HookVariable,
                DefectKind::Timeout => Rule::HookTimeout,
            };
            self.add(rule, defect.diagnostic.clone(), None);
        }
    }

    fn components(&mut self, plugin: &Plugin, owner: Owner<'_>) {
        for workflow in plugin.workflows().into_iter().filter(|workflow| workflow.name.is_none()) {
            let help = "start it with `export const meta = { name: '...', description: '...' }`";
            self.report_file(
                Rule::WorkflowMeta,
                workflow.path,
                "this workflow is not loaded",
                help,
            );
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
                (Frontmatter::Dropped(problems), _) => {
                    for mut problem in problems.iter().cloned() {
                        problem.message += ", so Claude Code drops every field of the frontmatter";
                        self.add(Rule::FrontmatterDropped, problem, None);
                    }
                }
                (Frontmatter::Parsed(_), ComponentKind::Skill) => self.skill(component),
                (Frontmatter::Parsed(_), ComponentKind::Agent) => self.agent(component, owner),
                (Frontmatter::Parsed(_), ComponentKind::Command) => {}
            }
            match (owner, component.kind) {
                (Owner::Plugin(_), ComponentKind::Agent) => {}
                (Owner::Plugin(plugin), _) => {
                    self.hooks(&component.hooks(), Owner::SkillOf(plugin))
                }
                _ => self.hooks(&component.hooks(), owner),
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
            self.findings.push(Finding { rule, severity, diagnostic, repair, also: Vec::new() });
        }
    }
}

fn first_line(component: &Component) -> Span {
    component.source.span(0..usize::MAX)
}

/// The line that holds the offset `at`, up to a length that keeps a search of it quick.
fn line_at(text: &str, at: usize) -> &str {
    const REACH: usize = 300;
    let start = text.floor_char_boundary(at.saturating_sub(REACH));
    let before = text[start..at].rsplit('\n').next().unwrap_or_default();
    let after =
        text[at..text.floor_char_boundary(at + REACH)].split('\n').next().unwrap_or_default();
    &text[at - before.len()..at + after.len()]
}

fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    })
}
