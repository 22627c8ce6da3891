//! One entry of a group's `hooks` list.

use std::time::Duration;

use derive_more::Deref;

use super::{Condition, Matcher};
use crate::agents::hooks::shape::{Shape, misfit};
use crate::agents::hooks::{Event, HandlerKind, Hook, Origin};
use crate::base::diagnostic::{Span, Spanned, suggestion};
use crate::base::yaml::{Json, Node};

/// Each type of handler, with the keys that it has besides `COMMON_KEYS`.
const TYPES: [(&str, &str); 5] = [
    ("command", "command args shell async asyncRewake rewakeMessage rewakeSummary onFailure"),
    ("http", "url headers allowedEnvVars onFailure"),
    ("prompt", "prompt model continueOnBlock"),
    ("agent", "prompt model"),
    ("mcp_tool", "server tool input"),
];
const COMMON_KEYS: &str = "type if timeout statusMessage once";
const SHAPES: [(&str, Shape); 13] = [
    ("onFailure", Shape::OneOf(&["block", "continue"])),
    ("shell", Shape::OneOf(&["bash", "powershell"])),
    ("async", Shape::Flag),
    ("asyncRewake", Shape::Flag),
    ("once", Shape::Flag),
    ("continueOnBlock", Shape::Flag),
    ("statusMessage", Shape::Text),
    ("rewakeMessage", Shape::Text),
    ("rewakeSummary", Shape::Text),
    ("model", Shape::Text),
    ("url", Shape::Url),
    ("headers", Shape::MapOfTexts),
    ("allowedEnvVars", Shape::Texts),
];

/// The place of one of the plugin's options in a command.
pub static OPTION: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
    regex::Regex::new(r"\$\{user_config\.([^}]+)\}").expect("the pattern is valid")
});

/// A hook, with what Claude Code makes of its `matcher` and its `if`.
#[derive(Clone, Debug, Deref)]
pub struct Handler {
    #[deref]
    pub hook: Hook,
    pub matcher: Option<Spanned<Matcher>>,
    pub condition: Option<Spanned<Condition>>,
    /// It runs in the background, and nothing waits for its answer.
    pub is_async: bool,
}

/// Why an entry cannot be read, and how to mend it.
pub type Malformed<'a> = (&'a Span, &'static str, String);

impl Handler {
    pub fn of(hook: Hook) -> Self {
        let condition = |rule: &Node| Some(rule.span.wrap(Condition::parse(&as_string(rule)?)));
        Self {
            matcher: hook.matcher.as_ref().map(|text| text.span.wrap(Matcher::parse(text))),
            condition: hook.node.get("if").and_then(condition),
            is_async: hook.has_flag("async"),
            hook,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self.kind {
            HandlerKind::Shell(_) | HandlerKind::Exec { .. } => "command",
            HandlerKind::Remote(kind) => kind,
            HandlerKind::Prompt(_) => "prompt",
            HandlerKind::Http(_) => "http",
        }
    }

    pub fn known_keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        let own =
            TYPES.iter().find(|(kind, _)| *kind == self.type_name()).map_or("", |(_, keys)| keys);
        COMMON_KEYS.split(' ').chain(own.split(' '))
    }

    /// Whether the handler has this key of its type set to true.
    pub fn has_flag(&self, key: &str) -> bool {
        self.own(key).and_then(Node::boolean) == Some(true)
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.own("onFailure").and_then(Node::text) == Some("block")
    }

    /// Why Claude Code never runs a handler of this type on this event.
    pub fn why_ignored(&self) -> Option<String> {
        let is_ignored = self.event == Event::SessionStart
            && matches!(self.kind, HandlerKind::Prompt(_) | HandlerKind::Http(_));
        is_ignored.then(|| format!("`{}` handlers do not run on {}", self.type_name(), self.event))
    }

    fn own(&self, key: &str) -> Option<&Node> {
        self.node.get(key).filter(|_| self.known_keys().any(|known| known == key))
    }

    pub(super) fn read<'a>(
        event: Event,
        group: &'a Node,
        node: &'a Node,
    ) -> Result<Self, Malformed<'a>> {
        let matcher = text_of(
            group,
            "matcher",
            "has a `matcher` that is not text",
            "write one string, such as \"Write|Edit\"",
        )?;
        text_of(
            node,
            "if",
            "has an `if` that is not text",
            "write one rule, such as \"Bash(git *)\"",
        )?;
        let timeout = node.get("timeout").map(|value| {
            let seconds = Json::of(value).as_f64().filter(|seconds| *seconds > 0.0);
            let duration = seconds
                .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            duration.ok_or((
                &value.span,
                "has a `timeout` that is not a number above 0",
                "write the seconds without quotes".to_owned(),
            ))
        });
        let handler = Self::of(Hook {
            event,
            written_event: event.name().to_owned(),
            matcher,
            kind: read_kind(node)?,
            timeout: timeout.transpose()?,
            origin: Origin::Settings,
            node: node.clone(),
            group: group.clone(),
        });
        let own = SHAPES.iter().filter(|(key, _)| handler.own(key).is_some());
        match misfit(node, own) {
            Some((value, help)) => Err((&value.span, "has a value of the wrong type", help)),
            None => Ok(handler),
        }
    }
}

fn read_kind(node: &Node) -> Result<HandlerKind, Malformed<'_>> {
    let Some(kind) = node.get("type") else {
        return Err((&node.span, "has no `type`", "add \"type\": \"command\"".into()));
    };
    let required = |key: &str, fault| {
        node.get(key).and_then(as_string).ok_or((
            &node.span,
            fault,
            format!("add `{key}`, as text"),
        ))
    };
    match kind.text().unwrap_or_default() {
        "command" => {}
        "prompt" => return required("prompt", "has no `prompt`").map(HandlerKind::Prompt),
        "http" => return required("url", "has no `url`").map(HandlerKind::Http),
        "agent" => return Ok(HandlerKind::Remote("agent")),
        "mcp_tool" => return Ok(HandlerKind::Remote("mcp_tool")),
        other => {
            let help = suggestion(other, TYPES.iter().map(|(kind, _)| *kind));
            return Err((&kind.span, "has an unknown `type`", help));
        }
    }
    let command = text_of(
        node,
        "command",
        "has a `command` that is not text",
        "write one string, and any arguments in `args`",
    )?;
    let command =
        command.ok_or((&node.span, "has no `command`", "add the command to run".to_owned()))?.value;
    let Some(args) = node.get("args") else { return Ok(HandlerKind::Shell(command)) };
    let texts = args.items().and_then(|items| items.iter().map(as_string).collect());
    let args = texts.ok_or((
        &args.span,
        "has `args` that are not a list of strings",
        "write [\"one\", \"two\"]".to_owned(),
    ))?;
    Ok(HandlerKind::Exec { program: command, args })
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
