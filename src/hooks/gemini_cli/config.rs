//! Where Gemini CLI finds hooks, and which of them it drops.

use std::time::Duration;

use super::{EVENTS, TITLE, name_of};
use crate::base::diagnostic::Diagnostic;
use crate::base::yaml::Node;
use crate::hooks::claude_code::events;
use crate::hooks::pattern::{Backtracks, Pattern};
use crate::hooks::translated::{Entry, Files, Hook, Origin, Registry, Syntax, entries};
use crate::hooks::{DefectKind, Event, Loss};

pub const PLACES: [&str; 3] = [".gemini/settings.json", "~/.gemini/settings.json", EXTENSIONS];
pub const MANIFEST: &str = "gemini-extension.json";
const EXTENSIONS: &str = "~/.gemini/extensions";
const HOOKS_FILE: &str = "hooks/hooks.json";
/// They are in Gemini CLI's source, and were not run.
const OTHER_EVENTS: [&str; 5] =
    ["BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress", "Notification"];
const TOOLS: [&str; 13] = [
    "run_shell_command",
    "write_file",
    "replace",
    "read_file",
    "read_many_files",
    "list_directory",
    "glob",
    "grep_search",
    "web_fetch",
    "google_web_search",
    "write_todos",
    "activate_skill",
    "ask_user",
];
/// A limit below this was surely meant as seconds.
pub const SHORTEST_LIMIT: Duration = Duration::from_secs(1);

pub fn is_own_event(name: &str) -> bool {
    OTHER_EVENTS.contains(&name) || event_called(name).is_some()
}

pub fn load(files: &Files<'_>) -> Registry {
    let mut registry = Registry::default();
    let read = PLACES[..2].iter().filter_map(|name| files.read(name, Syntax::JsonWithComments));
    let settings: Vec<_> =
        read.map(|file| registry.accept(Some(file), "Gemini CLI does not start")).collect();
    let Some(settings) = settings.into_iter().collect::<Option<Vec<_>>>() else { return registry };
    for file in &settings {
        add_file(&mut registry, file, &Origin::Settings);
    }
    for folder in files.list(EXTENSIONS) {
        let read = |name: &str| files.read(&format!("{folder}/{name}"), Syntax::Json);
        add_extension(
            &mut registry,
            read,
            &Origin::Installed(files.find(&folder).unwrap_or_default()),
        );
    }
    add_extension(&mut registry, |name| files.read_of_plugin(name), &Origin::Plugin);
    switch_off(&mut registry, &settings);
    if files.read_of_plugin(MANIFEST).is_none() {
        let file = files
            .read_of_plugin(HOOKS_FILE)
            .or_else(|| files.read_of_plugin(".claude-plugin/plugin.json"));
        let help = "add a gemini-extension.json, and Gemini CLI's own events to hooks/hooks.json";
        registry.note_foreign(file, "Gemini CLI does not load a Claude Code plugin", help);
    }
    let of_claude = files.read(".claude/settings.json", Syntax::Json);
    registry.note_foreign(
        of_claude,
        "Gemini CLI does not read .claude/settings.json",
        "register the hooks in .gemini/settings.json too",
    );
    add_dotenv(&mut registry, files);
    registry
}

pub fn fits(matcher: &str, subject: &str, event: Event) -> Result<bool, Backtracks> {
    match (matcher.trim(), regress::Regex::new(matcher.trim())) {
        ("" | "*", _) => Ok(true),
        (_, Ok(pattern)) if event.has_tool() => {
            Pattern::new(pattern).finds_any(vec![subject.to_owned()])
        }
        (exact, _) => Ok(exact == subject),
    }
}

fn switch_off(registry: &mut Registry, settings: &[Node]) {
    let setting = |key| settings.iter().filter_map(move |file| file.get("hooksConfig")?.get(key));
    if let Some(off) = setting("enabled").next().filter(|flag| flag.boolean() == Some(false)) {
        registry.hooks.clear();
        registry.note_switch(&off.span, "`hooksConfig.enabled` switches all hooks off");
    }
    for name in setting("disabled").filter_map(Node::items).flatten() {
        let is_named = |hook: &mut Hook| {
            name.text() == hook.node.get("name").and_then(Node::text).or(Some(hook.script()))
        };
        let count = registry.hooks.extract_if(.., is_named).count();
        if count > 0 {
            registry.note_switch(&name.span, "`hooksConfig.disabled` switches a hook off");
        }
    }
}

fn add_extension(
    registry: &mut Registry,
    read: impl Fn(&str) -> Option<Result<Node, Diagnostic>>,
    origin: &Origin,
) {
    let consequence = "Gemini CLI does not load the extension";
    let Some(manifest) = registry.accept(read(MANIFEST), consequence) else { return };
    if let Some(key) =
        ["name", "version"].iter().find(|key| manifest.get(key).and_then(Node::text).is_none())
    {
        let message = format!("the manifest has no `{key}`, so {consequence}");
        return registry.add(
            DefectKind::Schema,
            Loss::Everything,
            &manifest.span,
            message,
            "add it",
        );
    }
    if let Some(file) = registry.accept(read(HOOKS_FILE), "Gemini CLI loads no hook of this file") {
        add_file(registry, &file, origin);
    }
}

fn add_file(registry: &mut Registry, file: &Node, origin: &Origin) {
    let Some(all) = file.get("hooks") else { return };
    for (name, _) in
        all.entries().unwrap_or_default().iter().filter(|(name, _)| !is_own_event(name))
    {
        let meant = events::named(name).filter(|event| EVENTS.contains(event));
        let message = format!("Gemini CLI has no event `{}`, so its hooks never run", name.value);
        match meant {
            // A file for several agents has the event under each name.
            Some(event) if all.get(name_of(event)).is_some() => {}
            Some(event) => {
                let help = format!("register them under `{}` too", name_of(event));
                registry.add(
                    DefectKind::MisspeltEvent,
                    Loss::Entry(event),
                    &name.span,
                    message,
                    &help,
                );
            }
            None => registry.add(
                DefectKind::UnknownEvent,
                Loss::NoKnownHook,
                &name.span,
                message,
                "do not rely on them there",
            ),
        }
    }
    for entry in entries(all) {
        let name = entry.map_or_else(|name| name, |entry| entry.event);
        match (event_called(name), entry) {
            (Some(event), Ok(entry)) => add_entry(registry, event, &entry, origin),
            (Some(event), Err(_)) => {
                let message = "the event is not a list, so Gemini CLI ignores it";
                registry.add(
                    DefectKind::HookEntry,
                    Loss::Entry(event),
                    &name.span,
                    message,
                    "put it inside [...]",
                );
            }
            (None, _) => {}
        }
    }
}

fn add_entry(registry: &mut Registry, event: Event, entry: &Entry<'_>, origin: &Origin) {
    let command = entry.text("command");
    if entry.is_flat || entry.kind() != Some("command") || command.is_none() {
        let message = "Gemini CLI drops a handler that is in no group, or is not a command";
        let help = "write {\"hooks\": [{\"type\": \"command\", \"command\": ...}]}";
        return registry.add(
            DefectKind::HookEntry,
            Loss::Entry(event),
            &entry.node.span,
            message,
            help,
        );
    }
    let written = entry.node.get("timeout");
    let millis = written.and_then(|limit| limit.text()?.parse::<f64>().ok()).unwrap_or(60_000.0);
    let limit = Duration::try_from_secs_f64(millis.max(1.0) / 1000.0).unwrap_or(Duration::MAX);
    if let Some(written) = written.filter(|_| limit < SHORTEST_LIMIT) {
        let message = format!(
            "Gemini CLI reads `timeout` as milliseconds, so it ends the hook after {millis} ms"
        );
        registry.add(
            DefectKind::Timeout,
            Loss::NoKnownHook,
            &written.span,
            message,
            &format!("write {}", millis * 1000.0),
        );
    }
    if let Some(command) = command.as_ref().filter(|text| {
        ["\"$CLAUDE_PROJECT_DIR", "\"$GEMINI_PROJECT_DIR"].iter().any(|form| text.contains(form))
    }) {
        let message = "Gemini CLI pastes this variable in with quotes of its own, which breaks on a path with a space";
        registry.add(
            DefectKind::Variable,
            Loss::NoKnownHook,
            &command.span,
            message,
            "put its name in braces",
        );
    }
    let hook = entry.hook(event, command, limit, origin);
    registry.note_ignored(entry, TITLE, &["if", "args", "async", "onFailure"]);
    registry.note_unset(
        &hook,
        TITLE,
        &["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"],
        "in an extension, write \"${extensionPath}\"",
    );
    let matcher = hook.matcher.as_ref().map_or("", |text| text);
    let help = "its tools are called `run_shell_command`, `write_file`, `replace` and `read_file`";
    registry.note_dead(&hook, TITLE, |tool| fits(matcher, tool, event) != Ok(false), &TOOLS, help);
    if let Some(list) = hook.matcher.as_ref().filter(|text| {
        !event.has_tool() && text.contains('|') && !event.is_stop() && !event.has_prompt()
    }) {
        let message =
            format!("on {event}, Gemini CLI compares the whole matcher, so a list never fits");
        registry.add(
            DefectKind::DeadMatcher,
            Loss::NoKnownHook,
            &list.span,
            message,
            "write a group for each name",
        );
    }
    registry.hooks.push(hook);
}

fn event_called(name: &str) -> Option<Event> {
    EVENTS.into_iter().find(|event| name_of(*event) == name)
}

/// Gemini CLI reads only the first of these files.
fn add_dotenv(registry: &mut Registry, files: &Files<'_>) {
    let names = [".gemini/.env", ".env", "~/.gemini/.env", "~/.env"];
    let Some(name) = names.into_iter().find(|name| files.find(name).is_some()) else { return };
    registry.add_variables(files, name);
    if !name.contains(".gemini") {
        registry.variables.retain(|(name, _)| !["DEBUG", "DEBUG_MODE"].contains(&name.as_str()));
    }
}
