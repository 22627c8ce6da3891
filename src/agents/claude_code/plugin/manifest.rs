//! `.claude-plugin/plugin.json`, as far as it decides what is loaded.

use std::path::{Path, PathBuf};

use crate::agents::claude_code::KNOWN;
use crate::agents::hooks::{Defect, DefectKind, Loss};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::yaml;
use crate::base::yaml::Node;

#[derive(Debug, Default)]
pub struct Manifest {
    /// `None` if the plugin has no manifest, or one that is not JSON.
    pub node: Option<Node>,
    pub defects: Vec<Defect>,
}

impl Manifest {
    pub const PATH: &str = ".claude-plugin/plugin.json";

    pub(super) fn read(folder: &Path) -> Self {
        let mut manifest = Self::default();
        let path = folder.join(Self::PATH);
        if !path.exists() {
            return manifest;
        }
        match yaml::read_source(&path).and_then(|source| yaml::parse_json(&source)) {
            Ok(node) => {
                manifest.check_name(&node);
                for (span, help) in super::schema::of_manifest(&node) {
                    manifest.add(
                        DefectKind::Schema,
                        Loss::Everything,
                        span,
                        "this is malformed",
                        &help,
                    );
                }
                for key in &KNOWN.component_keys {
                    for value in values(&node, key) {
                        manifest.check_path(folder, key, value);
                    }
                }
                manifest.node = Some(node);
            }
            Err(diagnostic) => manifest.defects.push(Defect {
                kind: DefectKind::ManifestSyntax,
                loss: Loss::Everything,
                diagnostic,
            }),
        }
        manifest
    }

    pub fn name(&self) -> Option<&str> {
        self.node.as_ref()?.get("name")?.string()
    }

    /// The names under `userConfig`.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        let declared = self.node.as_ref().and_then(|node| node.get("userConfig")?.entries());
        declared.unwrap_or_default().iter().map(|(name, _)| name.as_str())
    }

    pub fn is_off_by_default(&self) -> bool {
        self.values("defaultEnabled").iter().any(|flag| flag.boolean() == Some(false))
    }

    /// Whether the plugin needs others to be installed.
    pub fn has_dependencies(&self) -> bool {
        let listed = self.node.as_ref().and_then(|node| node.get("dependencies")?.items());
        listed.is_some_and(|plugins| !plugins.is_empty())
    }

    /// The values of a component key, which is one value or a list.
    pub fn values(&self, key: &str) -> &[Node] {
        self.node.as_ref().map(|node| values(node, key)).unwrap_or_default()
    }

    /// The existing paths that a component key names.
    pub fn paths(&self, key: &str, folder: &Path) -> Vec<PathBuf> {
        let named =
            self.values(key).iter().filter_map(Node::string).filter(|path| !leaves_root(path));
        named
            .map(|path| folder.join(path).components().collect::<PathBuf>())
            .filter(|path| path.exists())
            .collect()
    }

    fn check_name(&mut self, node: &Node) {
        let (span, message) = match node.get("name").map(|name| (name, name.string())) {
            None => (&node.span, "the manifest has no `name`"),
            Some((name, None | Some(""))) => (&name.span, "the plugin's name is not text"),
            Some((name, Some(text))) if text.contains(' ') => {
                (&name.span, "the plugin's name has a space")
            }
            Some(_) => return,
        };
        self.add(
            DefectKind::ManifestName,
            Loss::Everything,
            span,
            message,
            "write a name in kebab-case, such as \"my-plugin\"",
        );
    }

    fn check_path(&mut self, folder: &Path, key: &str, value: &Node) {
        let lost = if key == "hooks" { Loss::Hooks } else { Loss::NoKnownHook };
        let (loss, fault, help) = match value.string() {
            None if value.entries().is_some() => return,
            None => (Loss::Everything, "is not a path", "write a path such as \"./name\""),
            Some(path) if key == "mcpServers" && path.contains("://") => return,
            Some(path) if leaves_root(path) => {
                (lost, "leaves the plugin", "move the files into the plugin")
            }
            Some(path) if !path.starts_with("./") && path != "." => {
                (Loss::Everything, "does not start with `./`", "put `./` before it")
            }
            Some(path) if key == "agents" && !path.ends_with(".md") => (
                Loss::Everything,
                "is not a `.md` file",
                "list each agent's file, or remove the key: `agents/` is read by default",
            ),
            Some(path) if !folder.join(path).exists() => {
                (lost, "does not exist", "correct the path, or remove it")
            }
            Some(_) => return,
        };
        self.add(
            DefectKind::ComponentPath,
            loss,
            &value.span,
            &format!("the `{key}` path {fault}"),
            help,
        );
    }

    fn add(&mut self, kind: DefectKind, loss: Loss, span: &Span, fault: &str, help: &str) {
        let effect = if loss == Loss::Everything { ", so the plugin is not loaded" } else { "" };
        self.defects.push(Defect {
            kind,
            loss,
            diagnostic: Diagnostic::at(span, format!("{fault}{effect}")).help(help),
        });
    }
}

fn values<'a>(manifest: &'a Node, key: &str) -> &'a [Node] {
    manifest
        .get(key)
        .map(|value| value.items().unwrap_or(std::slice::from_ref(value)))
        .unwrap_or_default()
}

fn leaves_root(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
}
