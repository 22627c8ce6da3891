//! The hooks that an agent has loaded, and what it has dropped or will ignore.

use std::path::PathBuf;
use std::time::Duration;

use super::{Defect, DefectKind, Event, Files, Flaw, Loss};
use crate::agents::NotRunnable;
use crate::base::diagnostic::{Diagnostic, Placed, Span, Spanned};
use crate::base::yaml::Node;

#[derive(Debug, Default)]
pub struct Registry {
    pub hooks: Vec<Hook>,
    pub defects: Vec<Defect>,
    /// Claude Code's files with hooks that this agent does not read.
    pub foreign: Vec<(PathBuf, Unread)>,
    /// Why hooks that it reads are switched off, where that is no fault.
    pub unread: Vec<String>,
    /// What the agent adds to its hooks' environment from its files.
    pub variables: Vec<(String, String)>,
    /// Something in the files whose effect on the hooks was not observed.
    pub unobserved: Option<String>,
    /// Whether some hook, of any event, sends a request to a server.
    pub calls_out: bool,
    /// The agent's settings files, of which the later wins.
    pub settings: Vec<Node>,
    /// Hooks of the event that are loaded, and can never fire as they are written.
    pub dead: Vec<Flaw>,
}

#[derive(Debug)]
pub struct Unread {
    pub message: &'static str,
    pub help: &'static str,
}

/// What a handler does.
#[derive(Clone, Debug, PartialEq)]
pub enum HandlerKind {
    Shell(String),
    /// With `args`, the command is started without a shell.
    Exec {
        program: String,
        args: Vec<String>,
    },
    /// A handler of this type, which only the agent's own program can run.
    Remote(&'static str),
    /// A question to the model.
    Prompt(String),
    Http(String),
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub event: Event,
    /// The event's name as it is written.
    pub written_event: String,
    pub matcher: Option<Spanned<String>>,
    pub kind: HandlerKind,
    pub timeout: Option<Duration>,
    pub origin: Origin,
    /// The handler as written, and the group that holds it.
    pub node: Node,
    pub group: Node,
}

/// Where a hook is registered, which decides its variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Settings,
    /// The suite's plugin.
    Plugin,
    /// A package that is installed in this folder of HOME.
    Installed(PathBuf),
    /// A skill of the suite's plugin.
    PluginSkill,
    /// The skill in this folder.
    Skill(PathBuf),
    Subagent,
}

/// A handler as it is written, before an agent has judged it.
#[derive(Clone, Copy)]
pub struct WrittenHandler<'a> {
    pub event: &'a Spanned<String>,
    /// The handler itself, if it is in no group.
    pub group: &'a Node,
    pub node: &'a Node,
    pub is_flat: bool,
    /// The index of its group in the event, and its own in the group.
    pub position: (usize, usize),
}

/// The handlers of a map from events to groups. An event that is no list gives its name.
pub fn handlers(events: &Node) -> Vec<Result<WrittenHandler<'_>, &Spanned<String>>> {
    let mut all = Vec::new();
    for (event, groups) in events.entries().unwrap_or_default() {
        all.extend(groups.items().is_none().then_some(Err(event)));
        for (index, group) in groups.items().unwrap_or_default().iter().enumerate() {
            let nested = group.get("hooks").and_then(Node::items);
            let entry = |(own, node)| {
                Ok(WrittenHandler {
                    event,
                    group,
                    node,
                    is_flat: nested.is_none(),
                    position: (index, own),
                })
            };
            all.extend(nested.unwrap_or(std::slice::from_ref(group)).iter().enumerate().map(entry));
        }
    }
    all
}

impl<'a> WrittenHandler<'a> {
    pub fn event_name(&self) -> &'a str {
        self.event
    }

    pub fn kind(&self) -> Option<&str> {
        self.node.get("type")?.text()
    }

    pub fn text(&self, key: &str) -> Option<Spanned<String>> {
        string_at(self.node, key)
    }

    pub fn hook(
        &self,
        event: Event,
        command: Option<Spanned<String>>,
        timeout: Duration,
        origin: &Origin,
    ) -> Hook {
        Hook {
            event,
            written_event: self.event.value.clone(),
            matcher: string_at(self.node, "matcher")
                .filter(|_| self.is_flat)
                .or_else(|| string_at(self.group, "matcher")),
            kind: command
                .map_or(HandlerKind::Remote("other"), |text| HandlerKind::Shell(text.value)),
            timeout: Some(timeout),
            origin: origin.clone(),
            node: self.node.clone(),
            group: self.group.clone(),
        }
    }
}

fn string_at(map: &Node, key: &str) -> Option<Spanned<String>> {
    let value = map.get(key)?;
    Some(value.span.wrap(value.string()?.to_owned()))
}

impl Hook {
    /// Empty unless a shell runs it.
    pub fn script(&self) -> &str {
        if let HandlerKind::Shell(script) = &self.kind { script } else { "" }
    }

    /// Its event, and what it runs.
    pub fn label(&self) -> String {
        let does = match &self.kind {
            HandlerKind::Shell(text) | HandlerKind::Http(text) => text.clone(),
            HandlerKind::Exec { program, args } => format!("{program} {}", args.join(" ")),
            HandlerKind::Remote(_) | HandlerKind::Prompt(_) => self.node.span.text().to_owned(),
        };
        format!("{}: {does}", self.event)
    }

    /// Says that the hook cannot be tested here.
    pub fn refusal(&self, why: impl ToString) -> NotRunnable {
        NotRunnable { place: self.node.span.clone(), why: why.to_string() }
    }

    pub fn has_flag(&self, key: &str) -> bool {
        self.node.get(key).and_then(Node::boolean) == Some(true)
    }

    /// The variables that it sets for itself.
    pub fn own_variables(&self) -> impl Iterator<Item = (String, String)> {
        let entries = self.node.get("env").and_then(Node::entries).unwrap_or_default().iter();
        entries.filter_map(|(name, value)| Some((name.value.clone(), value.text()?.to_owned())))
    }
}

impl Registry {
    /// What each settings file has at `path`, with the one that wins last.
    pub fn setting(&self, path: &[&str]) -> impl Iterator<Item = &Node> {
        self.settings
            .iter()
            .filter_map(move |file| path.iter().try_fold(file, |map, key| map.get(key)))
    }

    /// Notes each of `events` that `agent` does not have.
    pub fn note_unknown(&mut self, events: &Node, agent: &str, is_known: impl Fn(&str) -> bool) {
        for (name, _) in
            events.entries().unwrap_or_default().iter().filter(|(name, _)| !is_known(name))
        {
            let message = format!("{agent} has no event `{}`, so its hooks never run", name.value);
            self.remark(DefectKind::UnknownEvent, &name.span, message, "do not rely on them there");
        }
    }

    pub fn add(
        &mut self,
        kind: DefectKind,
        loss: Loss,
        span: &Span,
        message: impl Into<String>,
        help: &str,
    ) {
        self.defects.push(Defect {
            kind,
            loss,
            diagnostic: Diagnostic::at(span, message).help(help),
        });
    }

    /// Notes a defect that loses no hook which is known to run otherwise.
    pub fn remark(
        &mut self,
        kind: DefectKind,
        at: &impl Placed,
        message: impl Into<String>,
        help: &str,
    ) {
        self.add(kind, Loss::NoKnownHook, at.place(), message, help);
    }

    /// Notes an entry of `event` that the agent drops.
    pub fn drop_entry(&mut self, event: Event, at: &Span, message: impl Into<String>, help: &str) {
        self.add(DefectKind::HookEntry, Loss::Entry(event), at, message, help);
    }

    /// Notes a defect for which the agent drops a whole file's hooks.
    pub fn drop_all(
        &mut self,
        kind: DefectKind,
        at: &Span,
        message: impl Into<String>,
        help: &str,
    ) {
        self.add(kind, Loss::Hooks, at, message, help);
    }

    /// Notes a setting that switches hooks off, which a case may want and a linter should mention.
    pub fn note_switch(&mut self, span: &Span, message: &str) {
        self.unread.push(format!("{span}: {message}"));
        let help = "remove it, if the hooks are meant to run";
        self.remark(DefectKind::IgnoredKey, span, message, help);
    }

    /// Takes the variables of a dotenv file, if there is one. A `$` in a value stays as it is.
    pub fn add_variables(&mut self, files: &Files<'_>, name: &str) {
        // The parser would put this machine's variables in the place of a `$`.
        const DOLLAR: &str = "\u{e000}";
        let Some(Ok(text)) = files.find(name).map(std::fs::read_to_string) else { return };
        for line in dotenvy::from_read_iter(text.replace('$', DOLLAR).as_bytes()) {
            match line {
                Ok((name, value)) => self.variables.push((name, value.replace(DOLLAR, "$"))),
                Err(_) => {
                    self.unobserved = Some(format!("a line of {name} that is not NAME=\"value\""))
                }
            }
        }
    }

    /// Notes that the agent does not read this file, if there is one and it has hooks.
    pub fn note_foreign(
        &mut self,
        file: Option<Result<Node, Diagnostic>>,
        message: &'static str,
        help: &'static str,
    ) {
        let with_hooks = file.and_then(Result::ok).filter(|file| file.get("hooks").is_some());
        self.foreign.extend(
            with_hooks.map(|file| (file.span.source().path().to_owned(), Unread { message, help })),
        );
    }

    /// The file's content. If it has none, `consequence` says what the agent does.
    pub fn accept(
        &mut self,
        file: Option<Result<Node, Diagnostic>>,
        consequence: &str,
    ) -> Option<Node> {
        let refuse = |mut diagnostic: Diagnostic| {
            diagnostic.message = format!("{}, so {consequence}", diagnostic.message);
            self.defects.push(Defect {
                kind: DefectKind::HooksSyntax,
                loss: Loss::Hooks,
                diagnostic,
            });
        };
        file?.map_err(refuse).ok()
    }

    /// Notes each of `keys` that the handler has, and that `agent` passes over.
    pub fn note_ignored(&mut self, entry: &WrittenHandler<'_>, agent: &str, keys: &[&str]) {
        for (key, _) in entry.node.entries().unwrap_or_default() {
            let (effect, help) = match key.as_str() {
                _ if !keys.contains(&key.as_str()) => continue,
                "if" => (
                    "runs the hook for every call that the matcher fits",
                    "test the call in the hook itself",
                ),
                "args" => ("runs `command` alone, in a shell", "put the arguments into `command`"),
                "async" => (
                    "waits for the hook and obeys it",
                    "start the slow part in the background yourself",
                ),
                _ => ("does without it", "make the hook work without it"),
            };
            let message = format!("{agent} ignores `{}`, and {effect}", key.value);
            self.remark(DefectKind::IgnoredKey, &key.span, message, help);
        }
    }

    /// Notes the first of `names` that the command needs, and that `agent` does not set.
    pub fn note_unset(&mut self, hook: &Hook, agent: &str, names: &[&str], help: &str) {
        let is_needed = |name: &&&str| {
            [format!("${name}"), format!("${{{name}}}")]
                .iter()
                .any(|form| hook.script().contains(form))
        };
        if let Some((name, command)) = names.iter().find(is_needed).zip(hook.node.get("command")) {
            let message = format!("{agent} does not set `{name}` for this hook");
            self.remark(DefectKind::Variable, &command.span, message, help);
        }
    }

    /// Notes a matcher of a tool event that fits none of the agent's own `tools`, which are words.
    pub fn note_dead(
        &mut self,
        hook: &Hook,
        agent: &str,
        fits: impl Fn(&str) -> bool,
        tools: &str,
        help: &str,
    ) {
        let Some(matcher) = hook.matcher.as_ref().filter(|_| hook.event.has_tool()) else { return };
        if !["mcp", "discovered_tool_"].iter().any(|added| matcher.contains(added))
            && !tools.split_whitespace().any(fits)
        {
            let message = format!("in {agent}, the matcher `{}` fits no known tool", matcher.value);
            self.remark(DefectKind::DeadMatcher, &matcher.span, message, help);
        }
    }
}

/// What a matcher is compared with, in a payload with Claude Code's keys.
pub fn subject_of(payload: &serde_json::Value) -> Option<&str> {
    ["tool_name", "source", "reason"].iter().find_map(|key| payload[key].as_str())
}
