//! Reads hook registrations: from a plugin, a settings file or a profile.

use std::path::Path;
use std::sync::Arc;

use super::Manifest;
use super::handler::{Handler, Malformed};
use crate::agents::claude_code::events;
use crate::agents::hooks::{Defect, DefectKind, Event, Loss};
use crate::base::diagnostic::{Diagnostic, Source, Spanned};
use crate::base::yaml;
use crate::base::yaml::Node;

#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub handlers: Vec<Handler>,
    pub defects: Vec<Defect>,
}

impl Hooks {
    pub(super) fn of_plugin(folder: &Path, manifest: &Manifest) -> Self {
        let mut hooks = Self::default();
        let mut files: Vec<_> = Some(folder.join("hooks/hooks.json"))
            .filter(|path| path.exists())
            .into_iter()
            .collect();
        for path in manifest.paths("hooks", folder) {
            if files.iter().all(|known| known.canonicalize().ok() != path.canonicalize().ok()) {
                files.push(path);
            }
        }
        for path in &files {
            hooks.add_file(yaml::read_source(path).and_then(refuse_byte_order_mark), true);
        }
        for inline in manifest.values("hooks").iter().filter(|value| value.entries().is_some()) {
            hooks.add_events(inline.get("hooks").unwrap_or(inline));
        }
        if files.is_empty() && manifest.values("hooks").is_empty() {
            hooks.look_for_misplaced(folder);
        }
        hooks
    }

    /// The hooks of a map from events to groups.
    pub fn of_events(events: &Node) -> Self {
        let mut hooks = Self::default();
        hooks.add_events(events);
        hooks
    }

    fn look_for_misplaced(&mut self, folder: &Path) {
        for place in [".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"] {
            if let Ok(source) = yaml::read_source(&folder.join(place)) {
                let diagnostic = Diagnostic::at(
                    &source.span(0..1),
                    "Claude Code does not look for hooks in `.claude-plugin/`",
                );
                self.add(
                    DefectKind::HooksPlace,
                    Loss::Hooks,
                    diagnostic.help("move this file to `hooks/hooks.json`"),
                );
            }
        }
    }

    pub(super) fn add_file(&mut self, source: Result<Arc<Source>, Diagnostic>, needs_hooks: bool) {
        let node = match source.and_then(|source| yaml::parse_json(&source)) {
            Ok(node) => node,
            Err(diagnostic) => return self.add(DefectKind::HooksSyntax, Loss::Hooks, diagnostic),
        };
        let has_bare_event = events::names().any(|event| node.get(event).is_some());
        match node.get("hooks") {
            Some(events) => self.add_events(events),
            None if has_bare_event || (needs_hooks && node.get("modules").is_none()) => {
                let diagnostic = Diagnostic::at(
                    &node.span,
                    "the file has no `hooks` wrapper, so none of its hooks is loaded",
                );
                self.add(
                    DefectKind::HooksPlace,
                    Loss::Hooks,
                    diagnostic.help("put the events inside {\"hooks\": {...}}"),
                );
            }
            None => {}
        }
    }

    fn add_events(&mut self, events: &Node) {
        let Some(entries) = events.entries() else {
            let diagnostic = Diagnostic::at(
                &events.span,
                "`hooks` is not a map of events, so no hook is loaded",
            );
            return self.add(
                DefectKind::HooksPlace,
                Loss::Hooks,
                diagnostic.help("write {\"Event\": [{\"hooks\": [...]}]}"),
            );
        };
        for (name, groups) in entries {
            match (events::named(name), groups.items()) {
                (None, _) => self.add_unknown_event(name),
                (Some(event), None) => self.add_malformed(
                    event,
                    (&groups.span, "is not a list", "put it inside [...]".into()),
                ),
                (Some(event), Some(groups)) => {
                    for group in groups {
                        self.add_group(event, group);
                    }
                }
            }
        }
    }

    fn add_unknown_event(&mut self, name: &Spanned<String>) {
        let squeezed = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
        let is_near = |known: &&str| {
            strsim::damerau_levenshtein(&squeezed(name), &squeezed(known))
                <= known.len().min(10) / 4
        };
        let at = |message| Diagnostic::at(&name.span, message);
        match events::names().filter(|_| name.len() < 80).find(is_near).and_then(events::named) {
            Some(meant) => {
                let diagnostic =
                    at(format!("`{}` is not an event, so its hooks are ignored", name.value));
                self.add(
                    DefectKind::MisspeltEvent,
                    Loss::Entry(meant),
                    diagnostic.help(format!("did you mean `{meant}`?")),
                );
            }
            None => {
                let diagnostic = at(format!("`{}` is not a known event", name.value));
                self.add(
                    DefectKind::UnknownEvent,
                    Loss::NoKnownHook,
                    diagnostic.help("unless it is newer than gateproof, its hooks never run"),
                );
            }
        }
    }

    fn add_group(&mut self, event: Event, group: &Node) {
        let Some(handlers) = group.get("hooks").and_then(Node::items) else {
            return self.add_malformed(
                event,
                (
                    &group.span,
                    "has no `hooks` list",
                    "write {\"hooks\": [{\"type\": \"command\", ...}]}".into(),
                ),
            );
        };
        for node in handlers {
            match Handler::read(event, group, node) {
                Ok(handler) => self.handlers.push(handler),
                Err(malformed) => self.add_malformed(event, malformed),
            }
        }
    }

    fn add_malformed(&mut self, event: Event, (span, fault, help): Malformed<'_>) {
        let (loss, effect) = if event.is_guard() {
            (Loss::Everything, "nothing beside it is loaded")
        } else {
            (Loss::Entry(event), "it is ignored")
        };
        self.add(
            DefectKind::HookEntry,
            loss,
            Diagnostic::at(span, format!("a {event} entry {fault}, so {effect}")).help(help),
        );
    }

    fn add(&mut self, kind: DefectKind, loss: Loss, diagnostic: Diagnostic) {
        self.defects.push(Defect { kind, loss, diagnostic });
    }
}
/// Claude Code reads a settings file with a byte order mark, but not a plugin's hooks.
fn refuse_byte_order_mark(source: Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
    let bytes = std::fs::read(source.path()).unwrap_or_default();
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&bytes) else { return Ok(source) };
    let message = format!(
        "the file is {} with a byte order mark, so none of its hooks is loaded",
        encoding.name()
    );
    Err(Diagnostic::at(&source.span(0..0), message).help("save it as UTF-8 without one"))
}
