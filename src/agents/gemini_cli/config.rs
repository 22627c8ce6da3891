//! Where Gemini CLI finds hooks, and which of them it drops.

use std::time::Duration;

use serde_json::json;

use super::events::{EVENTS, TITLE, event_called, is_known, name_of};
use crate::agents::hooks::{
    Backtracks, DefectKind, Event, Files, Hook, Loss, Origin, Pattern, Registry, Syntax,
    WrittenHandler, handlers,
};
use crate::base::diagnostic::Diagnostic;
use crate::base::yaml::{Json, Node};

/// In the order in which their hooks run.
pub const PLACES: [&str; 3] = ["~/.gemini/settings.json", ".gemini/settings.json", EXTENSIONS];
pub const MANIFEST: &str = "gemini-extension.json";
const EXTENSIONS: &str = "~/.gemini/extensions";
const HOOKS_FILE: &str = "hooks/hooks.json";

const TOOLS: &str = "run_shell_command write_file replace read_file read_many_files list_directory glob grep_search \
    web_fetch google_web_search write_todos activate_skill ask_user enter_plan_mode exit_plan_mode update_topic \
    complete_task invoke_agent get_internal_docs read_mcp_resource list_mcp_resources tracker_create_task \
    tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize \
    list_background_processes read_background_output";
/// A limit below this was surely meant as seconds.
pub const SHORTEST_LIMIT: Duration = Duration::from_secs(1);

pub fn load(files: &Files<'_>) -> Registry {
    let mut registry = Registry::default();
    let read = PLACES[..2].iter().filter_map(|name| files.read(name, Syntax::JsonWithComments));
    let settings: Vec<_> =
        read.map(|file| registry.accept(Some(file), "Gemini CLI does not start")).collect();
    let Some(settings) = settings.into_iter().collect::<Option<Vec<_>>>() else { return registry };
    for file in &settings {
        add_file(&mut registry, file, &Origin::Settings);
    }
    registry.settings = settings;
    for folder in files.list(EXTENSIONS) {
        let read = |name: &str| files.read(&format!("{folder}/{name}"), Syntax::Json);
        add_extension(
            &mut registry,
            files,
            read,
            &Origin::Installed(files.find(&folder).unwrap_or_default()),
        );
    }
    add_extension(&mut registry, files, |name| files.read_of_plugin(name), &Origin::Plugin);
    switch_off(&mut registry);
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
    match (matcher.trim(), Pattern::new(matcher.trim())) {
        ("" | "*", _) => Ok(true),
        (_, Some(pattern)) if event.has_tool() => pattern.finds_any(vec![subject.to_owned()]),
        (exact, _) => Ok(exact == subject),
    }
}

/// Gemini CLI takes `"true"` for `true`.
pub fn flag(setting: &Node) -> Option<bool> {
    setting.text()?.parse().ok()
}

/// The setting that keeps the extension called `name` from being loaded.
fn extension_switch(name: &str, registry: &Registry, files: &Files<'_>) -> Option<Node> {
    let allowed = registry.setting(&["security", "allowedExtensions"]).last();
    // Only one that was installed from an allowed source would be loaded.
    if let Some(list) = allowed.filter(|list| list.items().is_some_and(|all| !all.is_empty())) {
        return Some(list.clone());
    }
    let file =
        files.read(&format!("{EXTENSIONS}/extension-enablement.json"), Syntax::Json)?.ok()?;
    let project = format!("{}/", files.project?.display());
    let covers = |rule: &&Node| {
        let path = rule.text().unwrap_or_default().trim_start_matches('!');
        path.strip_suffix('*').map_or(project == path, |folder| project.starts_with(folder))
    };
    let last = file.get(name)?.get("overrides")?.items()?.iter().rfind(covers)?;
    last.text()?.starts_with('!').then(|| last.clone())
}

fn switch_off(registry: &mut Registry) {
    let setting = |key| Vec::from_iter(registry.setting(&["hooksConfig", key]).cloned());
    let (enabled, disabled) = (setting("enabled"), setting("disabled"));
    if let Some(off) = enabled.last().filter(|switch| flag(switch) == Some(false)) {
        registry.hooks.clear();
        registry.note_switch(&off.span, "`hooksConfig.enabled` switches all hooks off");
    }
    for name in disabled.iter().filter_map(Node::items).flatten() {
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
    files: &Files<'_>,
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
    let name = manifest.get("name").and_then(Node::text).unwrap_or_default();
    if let Some(off) = extension_switch(name, registry, files) {
        return registry.note_switch(
            &off.span,
            &format!("this keeps the extension `{name}` from being loaded"),
        );
    }
    if let Some(file) = registry.accept(read(HOOKS_FILE), "Gemini CLI loads no hook of this file") {
        add_file(registry, &file, origin);
    }
}

fn add_file(registry: &mut Registry, file: &Node, origin: &Origin) {
    let Some(all) = file.get("hooks") else { return };
    let meant =
        |name: &str| EVENTS.into_iter().find(|event| event.name() == name && !is_known(name));
    registry.note_unknown(all, TITLE, |name| is_known(name) || meant(name).is_some());
    for (name, _) in all.entries().unwrap_or_default() {
        // A file for several agents has the event under each name.
        if let Some(event) = meant(name).filter(|event| all.get(name_of(*event)).is_none()) {
            let message = format!("{TITLE} has no event `{}`, so its hooks never run", name.value);
            let help = format!("register them under `{}` too", name_of(event));
            registry.add(DefectKind::MisspeltEvent, Loss::Entry(event), &name.span, message, &help);
        }
    }
    for entry in handlers(all) {
        let name = entry.map_or_else(|name| name, |entry| entry.event);
        match (event_called(name), entry) {
            (Some(event), Ok(entry)) => add_entry(registry, event, &entry, origin),
            (Some(event), Err(_)) => {
                let message = "the event is not a list, so Gemini CLI ignores it";
                registry.drop_entry(event, &name.span, message, "put it inside [...]");
            }
            (None, _) => {}
        }
    }
}

fn add_entry(registry: &mut Registry, event: Event, entry: &WrittenHandler<'_>, origin: &Origin) {
    let command = entry.text("command");
    if entry.is_flat || entry.kind() != Some("command") || command.is_none() {
        let message = "Gemini CLI drops a handler that is in no group, or is not a command";
        let help = "write {\"hooks\": [{\"type\": \"command\", \"command\": ...}]}";
        return registry.drop_entry(event, &entry.node.span, message, help);
    }
    let written = entry.node.get("timeout");
    let millis = written.and_then(|limit| limit.text()?.parse::<f64>().ok()).unwrap_or(60_000.0);
    // Node's timers fire at once past 32 bits.
    let is_held = millis <= f64::from(i32::MAX);
    let limit = Duration::from_secs_f64(if is_held { millis.max(1.0) } else { 1.0 } / 1000.0);
    if let Some(written) = written.filter(|_| limit < SHORTEST_LIMIT) {
        let message = format!(
            "Gemini CLI reads `timeout` as milliseconds{}, so it ends the hook after {} ms",
            if is_held { "" } else { " in 32 bits" },
            limit.as_millis()
        );
        let help = format!("write {}", (millis * 1000.0).min(f64::from(i32::MAX)));
        registry.remark(DefectKind::Timeout, &written.span, message, &help);
    }
    if let Some(command) = command.as_ref().filter(|text| {
        ["\"$CLAUDE_PROJECT_DIR", "\"$GEMINI_PROJECT_DIR"].iter().any(|form| text.contains(form))
    }) {
        let message = "Gemini CLI pastes this variable in with quotes of its own, which breaks on a path with a space";
        registry.remark(DefectKind::Variable, &command.span, message, "put its name in braces");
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
    registry.note_dead(&hook, TITLE, |tool| fits(matcher, tool, event) != Ok(false), TOOLS, help);
    if let Some(list) = hook.matcher.as_ref().filter(|text| {
        !event.has_tool() && text.contains('|') && !event.is_stop() && !event.has_prompt()
    }) {
        let message =
            format!("on {event}, Gemini CLI compares the whole matcher, so a list never fits");
        registry.remark(
            DefectKind::DeadMatcher,
            &list.span,
            message,
            "write a group for each name",
        );
    }
    registry.hooks.push(hook);
}

/// Gemini CLI reads only the first of these files.
fn add_dotenv(registry: &mut Registry, files: &Files<'_>) {
    let setting = |key| registry.setting(&["advanced", key]).last().cloned();
    let skips_local = setting("ignoreLocalEnv").as_ref().and_then(flag) == Some(true);
    let excluded =
        setting("excludedEnvVars").map_or(json!(["DEBUG", "DEBUG_MODE"]), |list| Json::of(&list));
    let names = [".gemini/.env", ".env", "~/.gemini/.env", "~/.env"];
    let is_read = |name: &&str| files.find(name).is_some() && !(skips_local && *name == ".env");
    let Some(name) = names.into_iter().find(is_read) else { return };
    registry.add_variables(files, name);
    if !name.contains(".gemini") {
        registry
            .variables
            .retain(|(name, _)| !excluded.as_array().is_some_and(|all| all.contains(&json!(name))));
    }
}
