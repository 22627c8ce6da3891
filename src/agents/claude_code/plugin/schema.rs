//! The values for which Claude Code refuses a whole manifest or settings file.

use crate::agents::hooks::shape::{Shape, misfit};
use crate::base::diagnostic::{Span, Spanned, suggestion};
use crate::base::yaml::Node;

/// Where the value is, and how to mend it.
pub type Refusal<'a> = (&'a Span, String);

/// The settings that projects commonly have. The others are not checked.
const SETTINGS: [(&str, Shape); 16] = [
    ("permissions", Shape::Map),
    ("permissions.allow", Shape::List),
    ("permissions.ask", Shape::List),
    ("permissions.deny", Shape::List),
    ("permissions.additionalDirectories", Shape::Texts),
    ("env", Shape::Map),
    ("model", Shape::Text),
    ("outputStyle", Shape::Text),
    ("cleanupPeriodDays", Shape::Number),
    ("disableAllHooks", Shape::Flag),
    ("includeCoAuthoredBy", Shape::Flag),
    ("enableAllProjectMcpServers", Shape::Flag),
    ("enabledPlugins", Shape::Map),
    ("statusLine", Shape::Map),
    ("allowedHttpHookUrls", Shape::Texts),
    ("httpHookAllowedEnvVars", Shape::Texts),
];
const MANIFEST: [(&str, Shape); 2] = [("userConfig", Shape::Map), ("dependencies", Shape::List)];
const OPTION: [(&str, Shape); 9] = [
    ("type", Shape::OneOf(&["string", "number", "boolean", "directory", "file"])),
    ("title", Shape::Text),
    ("description", Shape::Text),
    ("required", Shape::Flag),
    ("multiple", Shape::Flag),
    ("sensitive", Shape::Flag),
    ("min", Shape::Number),
    ("max", Shape::Number),
    ("options", Shape::Texts),
];

pub fn of_settings(settings: &Node) -> Option<Refusal<'_>> {
    wrong_type(settings, &SETTINGS)
}

pub fn of_manifest(manifest: &Node) -> Vec<Refusal<'_>> {
    let entries = |key| manifest.get(key).and_then(Node::entries).unwrap_or_default().iter();
    let options = entries("userConfig").filter_map(|(name, option)| of_option(name, option));
    let servers = entries("lspServers")
        .filter_map(|(_, server)| lacking(server, &["command", "extensionToLanguage"]));
    wrong_type(manifest, &MANIFEST).into_iter().chain(options).chain(servers).collect()
}

fn of_option<'a>(name: &'a Spanned<String>, option: &'a Node) -> Option<Refusal<'a>> {
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        return Some((&name.span, "name an option with letters, digits and `_` alone".to_owned()));
    }
    let known = OPTION.iter().map(|(key, _)| *key).chain(["default"]);
    let mut keys = option.entries().unwrap_or_default().iter().map(|(key, _)| key);
    let unknown = keys.find(|key| known.clone().all(|known| known != key.as_str()));
    (unknown.map(|key| (&key.span, suggestion(key, known))))
        .or_else(|| lacking(option, &["type", "title", "description"]))
        .or_else(|| wrong_type(option, &OPTION))
        .or_else(|| without_choice(option))
}

fn without_choice(option: &Node) -> Option<Refusal<'_>> {
    let choices = option.get("options")?;
    let has_choice = match option.get("default") {
        Some(default) => choices.items()?.iter().any(|one| one.text() == default.text()),
        None => option.get("required").and_then(Node::boolean) == Some(true),
    };
    let help = "`options` needs a `default` that is one of them, or `required`";
    (!has_choice).then(|| (&choices.span, help.to_owned()))
}

fn lacking<'a>(map: &'a Node, keys: &[&str]) -> Option<Refusal<'a>> {
    let key = keys.iter().find(|key| map.get(key).is_none())?;
    Some((&map.span, format!("add `{key}`")))
}

fn wrong_type<'a>(map: &'a Node, shapes: &[(&str, Shape)]) -> Option<Refusal<'a>> {
    misfit(map, shapes).map(|(value, help)| (&value.span, help))
}
