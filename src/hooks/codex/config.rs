//! Where Codex finds hooks, and which of them it drops.

use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use super::{EVENTS, TITLE};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::yaml::{Json, Node};
use crate::hooks::translated::{Entry, Files, Origin, Registry, Syntax, entries};
use crate::hooks::{DefectKind, Event, Loss};

pub const PLACES: [&str; 4] =
    ["~/.codex/hooks.json", "~/.codex/config.toml", ".codex/hooks.json", ".codex/config.toml"];
pub const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/// They are in Codex's schema, and were not run.
const OTHER_EVENTS: [&str; 7] = [
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "PreModelRequest",
    "PostModelRequest",
    "Interrupt",
];
const TOOLS: [&str; 3] = ["Bash", "apply_patch", "view_image"];
const DOTENV: &str = "~/.codex/.env";
const DROPS_FILE: &str = "Codex loads no hook of this file";

/// A handler's optional keys, each with a test of its type and what to write.
const TYPES: [(&str, Fits, &str); 6] = [
    ("timeout", Value::is_u64, "write whole seconds, without quotes"),
    ("async", Value::is_boolean, "write true or false"),
    ("statusMessage", Value::is_string, "write one string"),
    ("commandWindows", Value::is_string, "write one string"),
    ("additionalContextLimit", Value::is_u64, "write a whole number of tokens"),
    ("onFailure", Value::is_string, "write \"block\""),
];

type Fits = fn(&Value) -> bool;
/// Where the fault is, what it is, and how to mend it.
type Refusal<'a> = (&'a Span, String, &'static str);

pub fn load(files: &Files<'_>) -> Registry {
    let (mut registry, mut switch) = (Registry::default(), None);
    let mut can_start = true;
    for name in PLACES {
        if name.ends_with(".json") {
            registry.add_json(files.read(name, Syntax::Json), &Origin::Settings);
        } else if let Some(file) = files.read(name, Syntax::Toml) {
            let consequence = "Codex does not start";
            let config = registry.accept(Some(file), consequence);
            let events = config.as_ref().and_then(|config| config.get("hooks"));
            can_start &= config.is_some()
                && events.is_none_or(|events| {
                    registry.add_events(events, &Origin::Settings, consequence)
                });
            let features = config.as_ref().and_then(|config| config.get("features"));
            let named =
                features.and_then(|all| all.get("hooks").or_else(|| all.get("codex_hooks")));
            switch = named.cloned().or(switch);
        }
    }
    registry.add_plugin(files);
    let switch = switch.filter(|switch| switch.boolean() == Some(false));
    if !can_start || switch.is_some() {
        registry.hooks.clear();
    }
    if let Some(off) = switch {
        registry.note_switch(&off.span, "this feature switches all hooks off");
    }
    registry.add_variables(files, DOTENV);
    if registry.variables.iter().any(|(_, value)| value.contains('$')) {
        registry.unobserved = Some(format!("a `$` in {DOTENV}"));
    }
    let of_claude = files.read(".claude/settings.json", Syntax::Json);
    registry.note_foreign(
        of_claude,
        "Codex does not read .claude/settings.json",
        "put the hooks in .codex/hooks.json too",
    );
    registry
}

/// The plugin's manifest, without which Codex does not install it.
pub fn manifest_of(files: &Files<'_>) -> Option<Result<Node, Diagnostic>> {
    MANIFESTS.iter().find_map(|name| files.read_of_plugin(name))
}

/// Whether `matcher` fits a tool, under any of its names, or another subject.
pub fn fits(matcher: &str, subject: &str) -> bool {
    let names: &[&str] =
        if subject == "apply_patch" { &[subject, "Edit", "Write"] } else { &[subject] };
    if matches!(matcher, "" | "*") {
        true
    } else if matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_|".contains(c)) {
        matcher.split('|').any(|name| names.contains(&name))
    } else {
        Regex::new(matcher).is_ok_and(|pattern| names.iter().any(|name| pattern.is_match(name)))
    }
}

trait Loading {
    fn add_plugin(&mut self, files: &Files<'_>);
    fn add_json(&mut self, file: Option<Result<Node, Diagnostic>>, origin: &Origin);
    /// False if the events are refused as a whole, with this `consequence`.
    fn add_events(&mut self, events: &Node, origin: &Origin, consequence: &str) -> bool;
    fn add_entry(&mut self, entry: &Entry<'_>, origin: &Origin);
}

impl Loading for Registry {
    fn add_plugin(&mut self, files: &Files<'_>) {
        let manifest = manifest_of(files);
        if manifest.is_none() {
            let message = "Codex does not install a plugin that has no manifest";
            self.note_foreign(
                files.read_of_plugin("hooks/hooks.json"),
                message,
                "add .claude-plugin/plugin.json",
            );
        }
        let Some(manifest) = self.accept(manifest, "Codex does not install the plugin") else {
            return;
        };
        let Some(named) = manifest.get("hooks") else {
            return self.add_json(files.read_of_plugin("hooks/hooks.json"), &Origin::Plugin);
        };
        for one in named.items().unwrap_or(std::slice::from_ref(named)) {
            let file =
                one.text().map_or_else(|| Some(Ok(one.clone())), |path| files.read_of_plugin(path));
            self.add_json(file, &Origin::Plugin);
        }
        let is_named =
            |one: &Node| one.text().is_some_and(|path| path.ends_with("hooks/hooks.json"));
        if files.read_of_plugin("hooks/hooks.json").is_some()
            && !named.items().unwrap_or(std::slice::from_ref(named)).iter().any(is_named)
        {
            let message = "in Codex, the manifest's `hooks` replaces hooks/hooks.json";
            self.add(
                DefectKind::HooksPlace,
                Loss::Hooks,
                &named.span,
                message,
                "keep all hooks in hooks/hooks.json",
            );
        }
    }

    fn add_json(&mut self, file: Option<Result<Node, Diagnostic>>, origin: &Origin) {
        let Some(file) = self.accept(file, DROPS_FILE) else { return };
        let mut keys = file.entries().unwrap_or_default().iter().map(|(key, _)| key);
        if let Some(key) = keys.find(|key| !["hooks", "description"].contains(&key.as_str())) {
            let message = format!("`{}` is at the top of the file, so {DROPS_FILE}", key.value);
            let help = "keep only `hooks`, with the events inside it, and `description`";
            self.add(DefectKind::HooksPlace, Loss::Hooks, &key.span, message, help);
        } else if let Some(events) = file.get("hooks") {
            self.add_events(events, origin, DROPS_FILE);
        }
    }

    fn add_events(&mut self, events: &Node, origin: &Origin, consequence: &str) -> bool {
        let is_known = |name: &str| OTHER_EVENTS.contains(&name) || event_called(name).is_some();
        for (name, _) in
            events.entries().unwrap_or_default().iter().filter(|(name, _)| !is_known(name))
        {
            let message = format!("Codex has no event `{}`, so its hooks never run", name.value);
            self.add(
                DefectKind::UnknownEvent,
                Loss::NoKnownHook,
                &name.span,
                message,
                "do not rely on them there",
            );
        }
        let mut all = entries(events);
        all.retain(|entry| is_known(entry.map_or_else(|name| name, |entry| entry.event)));
        let refusal = all.iter().find_map(|entry| match entry {
            Ok(entry) => refusal(entry),
            Err(name) => {
                Some((&name.span, "an event is not a list".to_owned(), "put it inside [...]"))
            }
        });
        if let Some((span, fault, help)) = refusal {
            self.add(
                DefectKind::HookEntry,
                Loss::Hooks,
                span,
                format!("{fault}, so {consequence}"),
                help,
            );
            return false;
        }
        all.iter().flatten().for_each(|entry| self.add_entry(entry, origin));
        true
    }

    fn add_entry(&mut self, entry: &Entry<'_>, origin: &Origin) {
        let Some(event) = event_called(entry.event) else { return };
        let mut skip = |message: String, help| {
            self.add(DefectKind::HookEntry, Loss::Entry(event), &entry.node.span, message, help)
        };
        match entry.kind() {
            _ if entry.is_flat => {
                return skip(
                    "Codex ignores a handler that is in no group".into(),
                    "write {\"hooks\": [...]} around it",
                );
            }
            Some(kind @ ("prompt" | "agent")) => {
                return skip(
                    format!("Codex skips a handler of type `{kind}`"),
                    "make it a `command`",
                );
            }
            _ => {}
        }
        let by_default = if event == Event::SESSION_END { 1 } else { 600 };
        let seconds = entry.node.get("timeout").and_then(Node::number::<u64>).unwrap_or(by_default);
        let command = entry.text("command").filter(|_| entry.kind() == Some("command"));
        let hook = entry.hook(event, command, Duration::from_secs(seconds.max(1)), origin);
        self.note_ignored(entry, TITLE, &["if", "args"]);
        self.note_unset(
            &hook,
            TITLE,
            &["CLAUDE_PROJECT_DIR"],
            "write \"${CLAUDE_PROJECT_DIR:-$(git rev-parse --show-toplevel)}\"",
        );
        let help = "join exact names with `|` and no spaces; the tools are `Bash` and `apply_patch`, which `Write` and `Edit` fit too";
        self.note_dead(
            &hook,
            TITLE,
            |tool| fits(hook.matcher.as_ref().map_or("", |text| text), tool),
            &TOOLS,
            help,
        );
        self.hooks.push(hook);
    }
}

fn event_called(name: &str) -> Option<Event> {
    EVENTS.into_iter().find(|event| event.name() == name)
}

fn refusal<'a>(entry: &Entry<'a>) -> Option<Refusal<'a>> {
    let wrong = |map: &'a Node, key: &str, fits: Fits, help| {
        let value = map.get(key).filter(|value| !value.is_null() && !fits(&Json::of(value)))?;
        Some((&value.span, format!("`{key}` has the wrong type"), help))
    };
    let of_group = wrong(entry.group, "matcher", Value::is_string, "write one string");
    let at = &entry.node.span;
    of_group.or_else(|| match entry.kind() {
        _ if entry.is_flat => None,
        Some("command") if entry.text("command").is_none() => {
            Some((at, "a handler has no `command`".into(), "add it, as a string"))
        }
        Some("command") => {
            TYPES.iter().find_map(|(key, fits, help)| wrong(entry.node, key, *fits, help))
        }
        Some("prompt" | "agent" | "mcp_tool") => None,
        Some(kind) => Some((at, format!("a handler has the type `{kind}`"), "make it a `command`")),
        None => Some((at, "a handler has no `type`".into(), "add \"type\": \"command\"")),
    })
}
