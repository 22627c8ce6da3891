//! Where Copilot CLI finds hooks, and which of them it drops. It does so without a word.

use std::time::Duration;

use super::events::{Spelling, TITLE, event_called, is_known};
use super::payload::TOOLS;
use crate::agents::hooks::{
    Backtracks, DefectKind, Event, Files, Origin, Pattern, Registry, Syntax, WrittenHandler,
    handlers,
};
use crate::base::diagnostic::Span;
use crate::base::yaml::{Json, Node};

/// In the order in which their hooks run. A folder holds any number of files.
pub const PLACES: [&str; 7] = [
    "~/.copilot/hooks",
    USER_SETTINGS,
    ".github/hooks",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];
const USER_SETTINGS: &str = "~/.copilot/settings.json";
pub const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];

/// Those that cases can call, and its further tools in both spellings.
const ALL_TOOLS: &str = "bash view create edit apply_patch glob grep web_fetch task skill Glob Grep WebFetch Task Agent Skill";
const DROPS_FILE: &str = "Copilot CLI silently loads no hook of this file";

/// What one faulty handler costs.
#[derive(Clone, Copy, PartialEq)]
enum Stake {
    Itself,
    File,
}

/// Where the fault is, what it is, and how to mend it.
type Refusal<'a> = (&'a Span, String, &'static str);

pub fn load(files: &Files<'_>) -> Registry {
    let (mut registry, mut switch) = (Registry::default(), None);
    for place in PLACES {
        for name in files.list(place).iter().filter(|name| name.ends_with(".json")) {
            if let Some(file) = registry.accept(files.read(name, Syntax::Json), DROPS_FILE) {
                add_hooks_file(&mut registry, &file);
            }
        }
        let syntax = if place == USER_SETTINGS { Syntax::JsonWithComments } else { Syntax::Json };
        let settings = place.ends_with(".json").then(|| files.read(place, syntax)).flatten();
        if let Some(file) = registry.accept(settings, DROPS_FILE) {
            add_events(&mut registry, file.get("hooks"), &Origin::Settings, Stake::File);
            switch = file.get("disableAllHooks").cloned().or(switch);
        }
    }
    add_plugin(&mut registry, files);
    if let Some(off) = switch.filter(|switch| switch.boolean() == Some(true)) {
        registry.hooks.clear();
        registry.note_switch(&off.span, "`disableAllHooks` switches all hooks off");
    }
    let of_claude = files.read("~/.claude/settings.json", Syntax::Json);
    registry.note_foreign(
        of_claude,
        "Copilot CLI does not read ~/.claude/settings.json",
        "put the hooks in ~/.copilot/hooks too",
    );
    registry
}

/// Whether `matcher` fits the whole of a tool's name. Claude Code's spelling takes both names.
pub fn fits(matcher: &str, tool: &str, spelling: Spelling) -> Result<bool, Backtracks> {
    let pair = TOOLS.iter().find(|(native, translated)| [native, translated].contains(&&tool));
    let names = match (pair, spelling) {
        (_, Spelling::Claude) if matcher == "*" => return Ok(true),
        (Some((native, translated)), Spelling::Claude) => vec![*native, *translated],
        _ => vec![tool],
    };
    let Some(pattern) = Pattern::new(&format!("^(?:{matcher})$")) else { return Ok(false) };
    pattern.finds_any(names.into_iter().map(str::to_owned).collect())
}

fn add_hooks_file(registry: &mut Registry, file: &Node) {
    let wrong_limit =
        || handlers(file.get("hooks")?).into_iter().flatten().find_map(|entry| wrong_limit(&entry));
    let version = file.get("version").filter(|version| Json::of(version) != 1);
    let refusal = version
        .map(|version| (&version.span, "the version is not 1".to_owned(), "write 1"))
        .or_else(wrong_limit);
    if let Some((span, fault, help)) = refusal {
        registry.drop_all(DefectKind::Schema, span, format!("{fault}, so {DROPS_FILE}"), help);
    } else if let Some(off) =
        file.get("disableAllHooks").filter(|switch| switch.boolean() == Some(true))
    {
        registry.note_switch(&off.span, "`disableAllHooks` switches this file's hooks off");
    } else {
        add_events(registry, file.get("hooks"), &Origin::Settings, Stake::Itself);
    }
}

fn add_plugin(registry: &mut Registry, files: &Files<'_>) {
    let manifest = MANIFESTS.iter().find_map(|name| files.read_of_plugin(name));
    if manifest.is_none() {
        let message = "Copilot CLI does not load a plugin that has no manifest";
        registry.note_foreign(
            files.read_of_plugin("hooks/hooks.json"),
            message,
            "add .claude-plugin/plugin.json",
        );
    }
    let Some(manifest) = registry.accept(manifest, "Copilot CLI does not load the plugin") else {
        return;
    };
    let named = manifest.get("hooks");
    if let Some(list) = named.filter(|named| named.items().is_some()) {
        let message = "Copilot CLI ignores a list as the manifest's `hooks`";
        registry.drop_all(
            DefectKind::HooksPlace,
            &list.span,
            message,
            "keep all hooks in hooks/hooks.json",
        );
    }
    let file = match named.map(|named| (named.text(), named.entries())) {
        Some((Some(path), _)) => files.read_of_plugin(path),
        Some((_, Some(_))) => return add_events(registry, named, &Origin::Plugin, Stake::File),
        _ => {
            files.read_of_plugin("hooks.json").or_else(|| files.read_of_plugin("hooks/hooks.json"))
        }
    };
    if let Some(file) = registry.accept(file, DROPS_FILE) {
        add_events(registry, file.get("hooks"), &Origin::Plugin, Stake::File);
    }
}

fn add_events(registry: &mut Registry, events: Option<&Node>, origin: &Origin, stake: Stake) {
    let Some(events) = events else { return };
    registry.note_unknown(events, TITLE, is_known);
    registry.calls_out |=
        handlers(events).iter().flatten().any(|entry| entry.kind() == Some("http"));
    let known = |entry| Some((event_called(WrittenHandler::event_name(&entry))?, entry));
    let all: Vec<_> = handlers(events).into_iter().flatten().filter_map(known).collect();
    let costly = all
        .iter()
        .find_map(|(event, entry)| refusal(*event, entry))
        .filter(|_| stake == Stake::File);
    if let Some((span, fault, help)) = costly {
        return registry.drop_all(
            DefectKind::HookEntry,
            span,
            format!("{fault}, so {DROPS_FILE}"),
            help,
        );
    }
    for (event, entry) in all {
        match refusal(event, &entry) {
            Some((span, fault, help)) => {
                let message = format!("{fault}, so Copilot CLI silently drops it");
                registry.drop_entry(event, span, message, help);
            }
            None => add_entry(registry, event, &entry, origin),
        }
    }
}

fn add_entry(registry: &mut Registry, event: Event, entry: &WrittenHandler<'_>, origin: &Origin) {
    let command = entry.text("bash").or_else(|| entry.text("command"));
    let is_command = matches!(entry.kind(), None | Some("command"));
    if is_command && command.is_none() {
        return registry.unread.push(format!("{}: the hook is for Windows only", entry.node.span));
    }
    let seconds = limit_of(entry).and_then(|limit| Json::of(limit).as_f64()).unwrap_or(30.0);
    let limit = Duration::try_from_secs_f64(seconds.max(0.001)).unwrap_or(Duration::MAX);
    let hook = entry.hook(event, command.filter(|_| is_command), limit, origin);
    registry.note_ignored(entry, TITLE, &["if", "args", "async"]);
    let (matcher, spelling) = (hook.matcher.as_ref().map_or("", |text| text), Spelling::of(&hook));

    let help = match spelling {
        Spelling::Claude => "it must fit a whole name, such as `Bash` or `Write|Edit`",
        Spelling::Native => {
            "under a camelCase event it must fit the whole of a native name, such as `bash` or `create|edit`"
        }
    };
    registry.note_dead(
        &hook,
        TITLE,
        |tool| fits(matcher, tool, spelling) != Ok(false),
        ALL_TOOLS,
        help,
    );
    registry.hooks.push(hook);
}

fn refusal<'a>(event: Event, entry: &WrittenHandler<'a>) -> Option<Refusal<'a>> {
    let at = &entry.node.span;
    let matcher = entry
        .group
        .get("matcher")
        .filter(|matcher| event.has_tool() && matcher.string() == Some(""));
    let empty = matcher
        .map(|matcher| (&matcher.span, "a matcher is empty".to_owned(), "leave `matcher` out"));
    let has_script = ["bash", "command", "powershell"].iter().any(|key| entry.text(key).is_some());
    empty.or_else(|| wrong_limit(entry)).or_else(|| match entry.kind() {
        None | Some("command") => {
            (!has_script).then(|| (at, "a handler has no command".to_owned(), "add `command`"))
        }
        Some("http") => None,
        Some("prompt") if event == Event::SessionStart => None,
        Some(kind) => {
            Some((at, format!("a {event} handler has the type `{kind}`"), "make it a `command`"))
        }
    })
}

fn limit_of<'a>(entry: &WrittenHandler<'a>) -> Option<&'a Node> {
    entry.node.get("timeoutSec").or_else(|| entry.node.get("timeout"))
}

fn wrong_limit<'a>(entry: &WrittenHandler<'a>) -> Option<Refusal<'a>> {
    let limit = limit_of(entry).filter(|limit| !Json::of(limit).is_number())?;
    Some((&limit.span, "a timeout is not a number".to_owned(), "write the seconds without quotes"))
}
