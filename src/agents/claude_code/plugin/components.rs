//! A plugin's skills, commands and agents: Markdown files with YAML frontmatter.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Frontmatter, Manifest, Plugin};
use crate::base::diagnostic::Source;
use crate::base::yaml;
use crate::base::yaml::Node;
use crate::workspace::LinkVisits;

pub const SKILL_FILE: &str = "SKILL.md";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ComponentKind {
    Skill,
    Command,
    Agent,
}

#[derive(Debug)]
pub struct Component {
    pub kind: ComponentKind,
    /// A skill's folder name, or the file's name without `.md`.
    pub name: String,
    pub source: Arc<Source>,
    pub frontmatter: Frontmatter,
}

impl Component {
    /// Messages call the file `shown`.
    pub fn read_as(kind: ComponentKind, path: &Path, shown: &Path) -> Self {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let named = if path.parent().is_some_and(|folder| folder.file_name().is_some()) {
            path
        } else {
            &real
        };
        let name = if kind == ComponentKind::Skill {
            named.parent().and_then(Path::file_name)
        } else {
            path.file_stem()
        };
        let (source, frontmatter) =
            match yaml::read_source(path).map(|source| Source::new(shown, source.text())) {
                Ok(source) => (Arc::clone(&source), Frontmatter::of(&source)),
                Err(problem) => (Source::new(path, ""), Frontmatter::Broken(vec![problem])),
            };
        Self {
            kind,
            name: name.unwrap_or_default().to_string_lossy().into_owned(),
            source,
            frontmatter,
        }
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        match &self.frontmatter {
            Frontmatter::Parsed(node) => node.get(key),
            _ => None,
        }
    }

    /// The hooks in its frontmatter.
    pub fn hooks(&self) -> super::Hooks {
        let mut hooks = self.field("hooks").map(super::Hooks::of_events).unwrap_or_default();
        // What stops there is the subagent.
        for handler in hooks.handlers.iter_mut().filter(|_| self.kind == ComponentKind::Agent) {
            if handler.event == crate::agents::hooks::Event::Stop {
                handler.hook.event = crate::agents::hooks::Event::SubagentStop;
            }
        }
        hooks
    }

    /// Whether `name` calls it: by its file, or by the `name` in its frontmatter.
    pub fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.field("name").and_then(Node::text))
    }
}

impl Plugin {
    /// Whether `name` is one of its agents, as `plugin:agent`.
    pub fn has_agent(&self, name: &str) -> bool {
        let own = name.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix(':'));
        let is_it = |one: &Component| {
            one.kind == ComponentKind::Agent && own.is_some_and(|own| one.answers_to(own))
        };
        self.components().iter().any(is_it)
    }

    pub fn components(&self) -> Vec<Component> {
        let skill_roots = self
            .manifest
            .paths("skills", &self.folder)
            .into_iter()
            .chain([self.folder.join("skills")]);
        let mut skills: Vec<_> = skill_roots
            .flat_map(|root| files(&root, 2))
            .filter(|path| path.ends_with(SKILL_FILE))
            .collect();
        if skills.is_empty() {
            skills.extend(Some(self.folder.join(SKILL_FILE)).filter(|path| path.is_file()));
        }
        // For these two, the manifest's paths replace the default folder.
        let markdown = |key: &str| {
            let roots = if self.manifest.values(key).is_empty() {
                vec![self.folder.join(key)]
            } else {
                self.manifest.paths(key, &self.folder)
            };
            roots
                .iter()
                .flat_map(|root| files(root, 8))
                .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
                .collect::<Vec<_>>()
        };
        let mut seen = HashSet::new();
        let kinds = [
            (ComponentKind::Skill, skills),
            (ComponentKind::Command, markdown("commands")),
            (ComponentKind::Agent, markdown("agents")),
        ];
        let all = kinds
            .into_iter()
            .flat_map(|(kind, paths)| paths.into_iter().map(move |path| (kind, path)));
        all.filter(|(_, path)| seen.insert(path.canonicalize().ok()))
            .map(|(kind, path)| Component::read_as(kind, &path, &path))
            .collect()
    }

    /// The plugin's own files, without any suite, case, cache or other plugin that lies inside it.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_foreign = |entry: &walkdir::DirEntry| {
            let marks =
                ["expect.yaml", "gateproof.yaml", "CACHEDIR.TAG", "pyvenv.cfg", Manifest::PATH];
            let is_cache = [".git", "node_modules", "__pycache__"]
                .iter()
                .any(|name| entry.file_name() == *name);
            entry.depth() > 0
                && (is_cache
                    || (entry.file_type().is_dir()
                        && marks.iter().any(|mark| entry.path().join(mark).exists())))
        };
        let entries = WalkDir::new(&self.folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_foreign(entry))
            .flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .collect()
    }

    /// The skills and commands, which a prompt can call as `/plugin:name`.
    pub fn skills(&self) -> Vec<Component> {
        self.components()
            .into_iter()
            .filter(|component| component.kind != ComponentKind::Agent)
            .collect()
    }

    /// The skill that `spelling` means, with or without the plugin's name before it.
    pub fn skill_called<'a>(
        &self,
        skills: &'a [Component],
        spelling: &str,
    ) -> Option<&'a Component> {
        let spelling = spelling.trim().trim_start_matches('/');
        let name = spelling
            .strip_prefix(&self.name)
            .and_then(|rest| rest.strip_prefix(':'))
            .unwrap_or(spelling);
        skills
            .iter()
            .find(|skill| skill.name == name)
            .or_else(|| skills.iter().find(|skill| skill.answers_to(name)))
    }
}

pub(super) fn files(root: &Path, depth: usize) -> Vec<PathBuf> {
    let mut visits = LinkVisits::default();
    let entries = WalkDir::new(root)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| visits.admits(entry, PathBuf::new))
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            entry.path().components().filter(|part| *part != std::path::Component::CurDir).collect()
        })
        .collect()
}
