//! Where Codex finds hooks, and which of them it drops.

use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use super::events::{TITLE, event_called, is_known, snake_case};
use crate::agents::hooks::{
    DefectKind, Event, Files, Origin, Registry, Syntax, WrittenHandler, handlers,
};
use crate::base::diagnostic::{Diagnostic, Span, Spanned};
use crate::base::yaml::{Json, Node};

pub const PLACES: [&str; 4] =
    ["~/.codex/hooks.json", "~/.codex/config.toml", ".codex/hooks.json", ".codex/config.toml"];
pub const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

const TOOLS: &str = "Bash apply_patch view_image spawn_agent update_plan request_permissions request_user_input \
    request_user_input_async send_message_to_user_async list_agent_models create_goal get_goal update_goal clocksleep \
    clockcurr_time multi_agent_v1close_agent multi_agent_v1resume_agent multi_agent_v1send_input multi_agent_v1wait_agent \
    collaborationspawn_agent collaborationfollowup_task collaborationinterrupt_agent collaborationlist_agents \
    collaborationsend_message collaborationwait_agent";
/// Whatever its `timeout` says, a SessionEnd hook is ended after so many seconds.
const MOST_AT_SESSION_END: u64 = 3;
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
    let mut loader = Loader::default();
    let mut can_start = true;
    for name in PLACES {
        loader.source = files.find(name).unwrap_or_default().display().to_string();
        if name.ends_with(".json") {
            loader.add_json(files.read(name, Syntax::Json), &Origin::Settings);
        } else if let Some(file) = files.read(name, Syntax::Toml) {
            can_start &= loader.add_config(file);
        }
    }
    if loader.is_on(&["plugins"]) {
        loader.add_plugin(files);
    }
    loader.obey_states();
    if !loader.is_on(&["hooks", "codex_hooks"]) || !can_start {
        loader.registry.hooks.clear();
    }
    let mut registry = loader.registry;
    registry.add_variables(files, DOTENV);
    registry.variables.retain(|(name, _)| !name.to_uppercase().starts_with("CODEX_"));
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
    let names: &[&str] = match subject {
        "apply_patch" => &[subject, "Edit", "Write"],
        "spawn_agent" => &[subject, "Agent"],
        _ => &[subject],
    };
    if matches!(matcher, "" | "*") {
        true
    } else if matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_|".contains(c)) {
        matcher.split('|').any(|name| names.contains(&name))
    } else {
        Regex::new(matcher).is_ok_and(|pattern| names.iter().any(|name| pattern.is_match(name)))
    }
}

#[derive(Default)]
struct Loader {
    registry: Registry,
    /// What `hooks.state` calls the file that is being read, but for a plugin's marketplace.
    source: String,
    /// The same for each hook that is loaded.
    keys: Vec<String>,
}

impl Loader {
    /// False if Codex does not start with this file.
    fn add_config(&mut self, file: Result<Node, Diagnostic>) -> bool {
        let consequence = "Codex does not start";
        let Some(config) = self.registry.accept(Some(file), consequence) else { return false };
        let events = config.get("hooks");
        let states = events.and_then(|events| events.get("state")?.entries()).unwrap_or_default();
        let features =
            ["hooks", "codex_hooks", "plugins"].map(|name| config.get("features")?.get(name));
        let mut switches =
            states.iter().map(|(_, state)| state.get("enabled")).chain(features).flatten();
        if let Some(wrong) = switches.find(|switch| !Json::of(switch).is_boolean()) {
            let message = format!("this is not true or false, so {consequence}");
            self.registry.drop_all(
                DefectKind::Schema,
                &wrong.span,
                message,
                "write it without quotes",
            );
            return false;
        }
        self.registry.settings.push(config.clone());
        events.is_none_or(|events| self.add_events(events, &Origin::Settings, consequence))
    }

    /// Whether a feature is on. The first of its `names` that is set counts.
    fn is_on(&mut self, names: &[&str]) -> bool {
        let switch = names
            .iter()
            .find_map(|name| self.registry.setting(&["features", name]).last().cloned());
        let Some(off) = switch.filter(|switch| switch.boolean() == Some(false)) else {
            return true;
        };
        self.registry
            .note_switch(&off.span, &format!("this feature switches all {} off", names[0]));
        false
    }

    /// The keys under `path` that the user's own config has with `enabled = false`, without a
    /// plugin's marketplace, which a case does not name.
    fn disabled(&self, path: &[&str]) -> Vec<Spanned<String>> {
        let of_user =
            self.registry.setting(path).filter(|map| map.span.source().path().starts_with("~"));
        let off = |(key, state): &(Spanned<String>, Node)| {
            let (switch, key) = (
                state.get("enabled").filter(|switch| switch.boolean() == Some(false))?,
                key.trim(),
            );
            let in_plugin = key.split_once('@').filter(|_| !key.starts_with('/'));
            let name = in_plugin.map(|(plugin, rest)| {
                plugin.to_owned() + rest.find(':').map_or("", |at| &rest[at..])
            });
            Some(switch.span.wrap(name.unwrap_or_else(|| key.to_owned())))
        };
        of_user.filter_map(Node::entries).flatten().filter_map(off).collect()
    }

    fn obey_states(&mut self) {
        for off in self.disabled(&["hooks", "state"]) {
            if let Some(at) = self.keys.iter().position(|key| *key == off.value) {
                self.keys.remove(at);
                self.registry.hooks.remove(at);
                self.registry.note_switch(&off.span, "`hooks.state` switches a hook off");
            }
        }
    }

    fn add_plugin(&mut self, files: &Files<'_>) {
        let manifest = manifest_of(files);
        if manifest.is_none() {
            let message = "Codex does not install a plugin that has no manifest";
            self.registry.note_foreign(
                files.read_of_plugin("hooks/hooks.json"),
                message,
                "add .claude-plugin/plugin.json",
            );
        }
        let Some(manifest) = self.registry.accept(manifest, "Codex does not install the plugin")
        else {
            return;
        };
        let name = manifest
            .get("name")
            .and_then(Node::text)
            .or(files.plugin.map(|plugin| &*plugin.name))
            .unwrap_or_default();
        if let Some(off) = self.disabled(&["plugins"]).iter().find(|off| off.value == name) {
            return self.registry.note_switch(&off.span, "this switches the plugin off");
        }
        let Some(named) = manifest.get("hooks") else {
            self.source = format!("{name}:hooks/hooks.json");
            return self.add_json(files.read_of_plugin("hooks/hooks.json"), &Origin::Plugin);
        };
        for (index, one) in named.items().unwrap_or(std::slice::from_ref(named)).iter().enumerate()
        {
            self.source = match one.text() {
                Some(path) => format!("{name}:{}", path.trim_start_matches("./")),
                None => format!("{name}:plugin.json#hooks[{index}]"),
            };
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
            self.registry.drop_all(
                DefectKind::HooksPlace,
                &named.span,
                message,
                "keep all hooks in hooks/hooks.json",
            );
        }
    }

    fn add_json(&mut self, file: Option<Result<Node, Diagnostic>>, origin: &Origin) {
        let Some(file) = self.registry.accept(file, DROPS_FILE) else { return };
        let mut keys = file.entries().unwrap_or_default().iter().map(|(key, _)| key);
        if let Some(key) = keys.find(|key| !["hooks", "description"].contains(&key.as_str())) {
            let message = format!("`{}` is at the top of the file, so {DROPS_FILE}", key.value);
            let help = "keep only `hooks`, with the events inside it, and `description`";
            self.registry.drop_all(DefectKind::HooksPlace, &key.span, message, help);
        } else if let Some(events) = file.get("hooks") {
            self.add_events(events, origin, DROPS_FILE);
        }
    }

    /// False if the events are refused as a whole, with this `consequence`.
    fn add_events(&mut self, events: &Node, origin: &Origin, consequence: &str) -> bool {
        self.registry.note_unknown(events, TITLE, |name| is_known(name) || name == "state");
        let mut all = handlers(events);
        all.retain(|entry| is_known(entry.map_or_else(|name| name, |entry| entry.event)));
        let refusal = all.iter().find_map(|entry| match entry {
            Ok(entry) => refusal(entry),
            Err(name) => {
                Some((&name.span, "an event is not a list".to_owned(), "put it inside [...]"))
            }
        });
        if let Some((span, fault, help)) = refusal {
            self.registry.drop_all(
                DefectKind::HookEntry,
                span,
                format!("{fault}, so {consequence}"),
                help,
            );
            return false;
        }
        all.iter().flatten().for_each(|entry| self.add_entry(entry, origin));
        true
    }

    fn add_entry(&mut self, entry: &WrittenHandler<'_>, origin: &Origin) {
        let Some(event) = event_called(entry.event) else { return };
        let mut skip = |message: String, help| {
            self.registry.drop_entry(event, &entry.node.span, message, help)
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
            Some("command") if entry.text("command").is_some_and(|text| text.trim().is_empty()) => {
                return skip(
                    "Codex skips an empty command".into(),
                    "write one, or remove the handler",
                );
            }
            _ => {}
        }
        let by_default = if event == Event::SESSION_END { 1 } else { 600 };
        let written = entry.node.get("timeout");
        let mut seconds = written.and_then(Node::number::<u64>).unwrap_or(by_default);
        if let Some(written) =
            written.filter(|_| event == Event::SESSION_END && seconds > MOST_AT_SESSION_END)
        {
            seconds = MOST_AT_SESSION_END;
            let message = format!(
                "Codex ends a {event} hook after {seconds} seconds, whatever its `timeout`"
            );
            self.registry.remark(
                DefectKind::Timeout,
                &written.span,
                message,
                "start slow work in the background",
            );
        }
        let command = entry.text("command").filter(|_| entry.kind() == Some("command"));
        let hook = entry.hook(event, command, Duration::from_secs(seconds.max(1)), origin);
        self.registry.note_ignored(entry, TITLE, &["if", "args"]);
        self.registry.note_unset(
            &hook,
            TITLE,
            &["CLAUDE_PROJECT_DIR"],
            "write \"${CLAUDE_PROJECT_DIR:-$(git rev-parse --show-toplevel)}\"",
        );
        let help = "join exact names with `|` and no spaces; the tools are `Bash` and `apply_patch`, which `Write` and `Edit` fit too";
        self.registry.note_dead(
            &hook,
            TITLE,
            |tool| fits(hook.matcher.as_ref().map_or("", |text| text), tool),
            TOOLS,
            help,
        );
        self.registry.hooks.push(hook);
        let (group, own) = entry.position;
        self.keys.push(format!("{}:{}:{group}:{own}", self.source, snake_case(event)));
    }
}

fn refusal<'a>(entry: &WrittenHandler<'a>) -> Option<Refusal<'a>> {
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
