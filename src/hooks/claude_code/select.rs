//! Which of the registered hooks an event runs.

use std::path::Path;

use serde_json::Value;

use super::events::{
    Matched, {self},
};
use super::plugin::{Action, Condition, Defect, Handler, Matcher, ToolUse, wildcard_matches};
use super::registry::{Origin, Registry};
use crate::base::diagnostic::Span;
use crate::base::shell::{
    ShellError, {self},
};
use crate::hooks::{Event, Flaw, NotRunnable};
use crate::workspace::Layout;

/// Slash commands that are known never to reach a prompt's hooks.
const OWN_COMMANDS: [&str; 5] = ["/clear", "/compact", "/context", "/cost", "/model"];

#[derive(Default)]
pub struct Selected<'a> {
    pub handlers: Vec<(&'a Handler, &'a Origin)>,
    /// Why each of the other hooks does not run.
    pub passed_over: Vec<String>,
    /// Registrations for this event that Claude Code drops.
    pub lost: Vec<Flaw>,
    /// Hooks of the event that can never fire as they are written.
    pub dead: Vec<Flaw>,
    /// A rule of `permissions.deny` that may cover the call, and whether it takes the tool away.
    pub refusing_rule: Option<(Span, bool)>,
}

pub fn select<'a>(
    registry: &'a Registry<'_>,
    event: Event,
    payload: &Value,
    layout: &Layout,
) -> Result<Selected<'a>, NotRunnable> {
    if let Some(why) = why_none_runs(registry, event, payload) {
        return Ok(Selected { passed_over: vec![why], ..Selected::default() });
    }
    if let Some(place) = registry.unobserved.clone() {
        let why =
            "what a skill's hooks do in a subagent, or with `context: fork`, has not been observed";
        return Err(NotRunnable { place, why: why.to_owned() });
    }
    let mut selected = Selected { passed_over: registry.unloaded.clone(), ..Selected::default() };
    let call = payload["tool_name"].as_str().filter(|_| event.has_tool());
    let call = call.map(|tool| ToolUse {
        tool,
        input: &payload["tool_input"],
        project: layout.project(),
        home: layout.home(),
    });
    for (handler, origin) in registry.handlers().filter(|(handler, _)| handler.event == event) {
        selected.dead.extend(dead_part(handler));
        let is_same =
            |(other, from): &(&Handler, &Origin)| other.action == handler.action && *from == origin;
        match obstacle(handler, payload, call)?.or_else(|| forbidden_url(registry, handler)) {
            Some(why) => selected.passed_over.push(why),
            None if selected.handlers.iter().any(is_same) => {}
            None => selected.handlers.push((handler, origin)),
        }
    }
    selected.passed_over.dedup();
    selected.refusing_rule = refusing_rule(registry, call);
    let lost = registry.defects().filter(|defect| defect.may_lose(event)).map(flaw_of);
    if selected.handlers.is_empty() {
        selected.passed_over.extend(lost.map(|flaw| flaw.to_string()));
    } else {
        selected.lost.extend(lost);
    }
    if selected.handlers.is_empty() && selected.passed_over.is_empty() {
        selected.passed_over.push(format!("no hook is registered for {event}"));
    }
    Ok(selected)
}

fn why_none_runs(registry: &Registry<'_>, event: Event, payload: &Value) -> Option<String> {
    if let Some(place) = registry.switched_off_at() {
        return Some(format!("{place}: `disableAllHooks` switches every hook off"));
    }
    let typed = payload["prompt"].as_str().filter(|_| event.has_prompt());
    let command = typed.and_then(|prompt| prompt.split_whitespace().next());
    if let Some(command) = command.filter(|command| OWN_COMMANDS.contains(command)) {
        return Some(format!("`{command}` is Claude Code's own command, and no prompt"));
    }
    let file = subject(event, payload).filter(|_| event == Event::FILE_CHANGED)?;
    let watches = |(handler, origin): (&Handler, &Origin)| {
        let names =
            handler.group.get("matcher").and_then(|matcher| matcher.text()).unwrap_or_default();
        handler.event == event
            && *origin == Origin::Settings
            && names.split('|').any(|name| name.trim() == file)
    };
    (!registry.handlers().any(watches)).then(|| {
        format!("`{file}` is not watched: a matcher in the settings must name it, and a plugin's does not count")
    })
}

fn forbidden_url(registry: &Registry<'_>, handler: &Handler) -> Option<String> {
    let Action::Http(url) = &handler.action else { return None };
    let allowed = registry.list(&["allowedHttpHookUrls"])?;
    let is_allowed =
        allowed.iter().filter_map(|one| one.text()).any(|one| wildcard_matches(one, url));
    (!is_allowed)
        .then(|| format!("{}: `allowedHttpHookUrls` does not allow its URL", handler.node.span))
}

fn refusing_rule(registry: &Registry<'_>, call: Option<ToolUse<'_>>) -> Option<(Span, bool)> {
    registry.list(&["permissions", "deny"])?.into_iter().find_map(|written| {
        let rule = Condition::parse(written.text().filter(|text| !text.is_empty())?);
        (rule.holds(call) != Some(false))
            .then(|| (written.span.clone(), matches!(rule, Condition::Tool(_))))
    })
}

/// What a matcher is compared with.
fn subject(event: Event, payload: &Value) -> Option<&str> {
    let text = payload[events::matched_field(event)?].as_str().unwrap_or_default();
    if event == Event::FILE_CHANGED { Path::new(text).file_name()?.to_str() } else { Some(text) }
}

fn flaw_of(Defect { diagnostic, .. }: &Defect) -> Flaw {
    let place = diagnostic.at.as_ref().map(|at| format!("{}:{}", at.file, at.line));
    let notes = diagnostic.notes.iter();
    Flaw {
        hook: place.unwrap_or_else(|| "the plugin".to_owned()),
        why: notes.fold(diagnostic.message.clone(), |text, note| format!("{text}; {note}")),
    }
}

/// What keeps a handler of the right event from running.
fn obstacle(
    handler: &Handler,
    payload: &Value,
    call: Option<ToolUse<'_>>,
) -> Result<Option<String>, NotRunnable> {
    if let Some(why) = handler.why_ignored() {
        return Ok(Some(format!("{}: {why}", handler.node.span)));
    }
    let narrows =
        handler.matcher.as_ref().filter(|matcher| !matches!(matcher.value, Matcher::Everything));
    if let Some(matcher) =
        narrows.filter(|_| events::row(handler.event).matcher == Matched::Unobserved)
    {
        let why =
            format!("what a matcher of {} is compared with has not been observed", handler.event);
        return Err(NotRunnable { place: matcher.span.clone(), why });
    }
    let subject = subject(handler.event, payload);
    if let Some((matcher, subject)) = handler.matcher.as_ref().zip(subject)
        && !matcher
            .matches(subject)
            .map_err(|why| NotRunnable { place: matcher.span.clone(), why: why.to_string() })?
    {
        return Ok(Some(format!("{}: {}", matcher.span, matcher.explain_miss(subject))));
    }
    let Some(condition) = &handler.condition else { return Ok(None) };
    let why = match (condition.holds(call), &condition.value) {
        (Some(true), _) => return Ok(None),
        (None, Condition::Command(_)) => {
            let command = payload["tool_input"]["command"].as_str().unwrap_or_default();
            let why = shell::read(command).err().unwrap_or(ShellError::Syntax);
            let why = format!("the command cannot be matched with `if`: {why}");
            return Err(NotRunnable { place: condition.span.clone(), why });
        }
        (None, _) => {
            return Err(NotRunnable {
                place: condition.span.clone(),
                why: "how Claude Code matches this tool's `if` rules is not known".to_owned(),
            });
        }
        (_, Condition::Never(why)) => format!("never holds: {why}"),
        _ if call.is_none() => format!("never holds: {} has no tool call", handler.event),
        _ => "does not match this call".to_owned(),
    };
    Ok(Some(format!("{}: `if` {} {why}", condition.span, condition.span.text())))
}

/// What keeps a handler from ever running as its author meant, whatever the call is.
fn dead_part(handler: &Handler) -> Option<Flaw> {
    let in_matcher = handler.matcher.as_ref().and_then(|matcher| {
        let why = matcher.dead_parts(handler.event).first()?.to_string();
        Some(Flaw { hook: matcher.span.to_string(), why })
    });
    let in_type =
        handler.why_ignored().map(|why| Flaw { hook: handler.node.span.to_string(), why });
    in_type.or(in_matcher).or_else(|| {
        let condition = handler.condition.as_ref()?;
        let why = match &condition.value {
            Condition::Never(why) => format!("its `if` never holds: {why}"),
            _ if handler.event.has_tool() => return None,
            _ => format!("its `if` never holds: {} has no tool call", handler.event),
        };
        Some(Flaw { hook: condition.span.to_string(), why })
    })
}
