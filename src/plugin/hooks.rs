//! Reads hook registrations: from a plugin, a settings file or a profile.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Condition, Defect, DefectKind, Event, Loss, Manifest, Matcher};
use crate::diagnostic::{Diagnostic, Source, Span, Spanned, suggestion};
use crate::yaml::{self, Json, Node};

/// The handler types that need a model, a server or the network.
const REMOTE_TYPES: [&str; 4] = ["prompt", "agent", "http", "mcp_tool"];

/// What a handler does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Shell(String),
    /// With `args`, the command is started without a shell.
    Exec {
        program: String,
        args: Vec<String>,
    },
    /// A handler of this type, which only Claude Code can run.
    Remote(&'static str),
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub event: Event,
    pub matcher: Option<Spanned<Matcher>>,
    pub condition: Option<Spanned<Condition>>,
    pub action: Action,
    pub timeout: Option<Duration>,
    /// It runs in the background, and nothing waits for its answer.
    pub is_async: bool,
    /// The handler as written, and the group that holds it.
    pub node: Node,
    pub group: Node,
}

#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub handlers: Vec<Handler>,
    pub defects: Vec<Defect>,
}

/// Why an entry cannot be read, and how to mend it.
type Malformed<'a> = (&'a Span, &'static str, String);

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
            hooks.add_file(yaml::read_source(path), true);
        }
        for inline in manifest.values("hooks").iter().filter(|value| value.entries().is_some()) {
            hooks.add_events(inline.get("hooks").unwrap_or(inline));
        }
        if files.is_empty() && manifest.values("hooks").is_empty() {
            hooks.look_for_misplaced(folder);
        }
        hooks
    }

    /// The hooks of a Claude Code settings file, which messages call `name`.
    pub fn of_settings(path: &Path, name: &str) -> Self {
        let mut hooks = Self::default();
        hooks.add_file(
            yaml::read_source(path).map(|source| Source::new(name, source.text())),
            false,
        );
        if hooks.defects.iter().any(|defect| defect.loss == Loss::Everything) {
            hooks.handlers.clear();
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

    fn add_file(&mut self, source: Result<Arc<Source>, Diagnostic>, needs_hooks: bool) {
        let node = match source.and_then(|source| yaml::parse_json(&source)) {
            Ok(node) => node,
            Err(diagnostic) => return self.add(DefectKind::HooksSyntax, Loss::Hooks, diagnostic),
        };
        let has_bare_event = Event::names().any(|event| node.get(event).is_some());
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
            match (Event::named(name), groups.items()) {
                (None, _) => self.add_unknown_event(name),
                (Some(event), None) => self.add_malformed(
                    event,
                    (&groups.span, "is not a list", "put it inside [...]".into()),
                ),
                (Some(event), Some(groups)) => {
                    groups.iter().for_each(|group| self.add_group(event, group))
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
        match Event::names().filter(|_| name.len() < 80).find(is_near).and_then(Event::named) {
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
            match read_handler(event, group, node) {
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

fn read_handler<'a>(
    event: Event,
    group: &'a Node,
    node: &'a Node,
) -> Result<Handler, Malformed<'a>> {
    let matcher = text_of(
        group,
        "matcher",
        "has a `matcher` that is not text",
        "write one string, such as \"Write|Edit\"",
    )?;
    let condition = text_of(
        node,
        "if",
        "has an `if` that is not text",
        "write one rule, such as \"Bash(git *)\"",
    )?;
    let timeout = node.get("timeout").map(|value| {
        let seconds = Json::of(value).as_f64().filter(|seconds| *seconds > 0.0);
        let duration =
            seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        duration.ok_or((
            &value.span,
            "has a `timeout` that is not a number above 0",
            "write the seconds without quotes".to_owned(),
        ))
    });
    Ok(Handler {
        event,
        matcher: matcher.map(|text| text.span.wrap(Matcher::parse(&text))),
        condition: condition.map(|text| text.span.wrap(Condition::parse(&text))),
        action: read_action(node)?,
        timeout: timeout.transpose()?,
        is_async: node.get("async").and_then(Node::boolean) == Some(true),
        node: node.clone(),
        group: group.clone(),
    })
}

fn read_action(node: &Node) -> Result<Action, Malformed<'_>> {
    let Some(kind) = node.get("type") else {
        return Err((&node.span, "has no `type`", "add \"type\": \"command\"".into()));
    };
    if let Some(remote) = REMOTE_TYPES.into_iter().find(|remote| kind.text() == Some(remote)) {
        return Ok(Action::Remote(remote));
    }
    if kind.text() != Some("command") {
        let help = suggestion(
            kind.text().unwrap_or_default(),
            REMOTE_TYPES.into_iter().chain(["command"]),
        );
        return Err((&kind.span, "has an unknown `type`", help));
    }
    let command = text_of(
        node,
        "command",
        "has a `command` that is not text",
        "write one string, and any arguments in `args`",
    )?;
    let command =
        command.ok_or((&node.span, "has no `command`", "add the command to run".to_owned()))?.value;
    let Some(args) = node.get("args") else { return Ok(Action::Shell(command)) };
    let texts = args.items().and_then(|items| items.iter().map(as_string).collect());
    let args = texts.ok_or((
        &args.span,
        "has `args` that are not a list of strings",
        "write [\"one\", \"two\"]".to_owned(),
    ))?;
    Ok(Action::Exec { program: command, args })
}

fn text_of<'a>(
    map: &'a Node,
    key: &str,
    fault: &'static str,
    help: &str,
) -> Result<Option<Spanned<String>>, Malformed<'a>> {
    let read = |value: &'a Node| {
        as_string(value).map(|text| value.span.wrap(text)).ok_or((
            &value.span,
            fault,
            help.to_owned(),
        ))
    };
    map.get(key).map(read).transpose()
}

fn as_string(node: &Node) -> Option<String> {
    Json::of(node).as_str().map(str::to_owned)
}
