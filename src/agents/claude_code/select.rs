//! Which of the registered hooks an event runs.

use std::path::Path;

use serde_json::Value;

use super::events;
use super::events::Matched;
use super::plugin::{Condition, Handler, Matcher, RuledCall, wildcard_matches};
use super::registry::list;
use crate::agents::NotRunnable;
use crate::agents::hooks::{Event, Flaw, HandlerKind, Hook, Origin, Registry, Scene};

use crate::base::shell;
use crate::base::shell::ShellError;

/// Slash commands that are known never to reach a prompt's hooks.
const OWN_COMMANDS: [&str; 5] = ["/clear", "/compact", "/context", "/cost", "/model"];

pub fn misses(
    handler: &Handler,
    payload: &Value,
    scene: &Scene<'_>,
) -> Result<Option<String>, NotRunnable> {
    if let Some(why) = why_none_runs(&scene.registry, handler.event, payload) {
        return Ok(Some(why));
    }
    let obstacle = obstacle(handler, payload, ruled_call(payload, scene))?;
    Ok(obstacle.or_else(|| forbidden_url(&scene.registry, handler)))
}

pub fn ruled_call<'a>(payload: &'a Value, scene: &'a Scene<'_>) -> Option<RuledCall<'a>> {
    let (tool, layout) =
        (payload["tool_name"].as_str().filter(|_| scene.firing.event.has_tool())?, scene.layout());
    Some(RuledCall {
        tool,
        input: &payload["tool_input"],
        project: layout.project(),
        home: layout.home(),
    })
}

fn why_none_runs(registry: &Registry, event: Event, payload: &Value) -> Option<String> {
    let typed = payload["prompt"].as_str().filter(|_| event.has_prompt());
    let command = typed.and_then(|prompt| prompt.split_whitespace().next());
    if let Some(command) = command.filter(|command| OWN_COMMANDS.contains(command)) {
        return Some(format!("`{command}` is Claude Code's own command, and no prompt"));
    }
    let file = subject(event, payload).filter(|_| event == Event::FILE_CHANGED)?;
    let watches = |hook: &Hook| {
        let names = hook.matcher.as_ref().map_or("", |text| text);
        hook.event == event
            && hook.origin == Origin::Settings
            && names.split('|').any(|name| name.trim() == file)
    };
    (!registry.hooks.iter().any(watches)).then(|| {
        format!("`{file}` is not watched: a matcher in the settings must name it, and a plugin's does not count")
    })
}

fn forbidden_url(registry: &Registry, handler: &Handler) -> Option<String> {
    let HandlerKind::Http(url) = &handler.kind else { return None };
    let allowed = list(registry, &["allowedHttpHookUrls"])?;
    let is_allowed =
        allowed.iter().filter_map(|one| one.text()).any(|one| wildcard_matches(one, url));
    (!is_allowed)
        .then(|| format!("{}: `allowedHttpHookUrls` does not allow its URL", handler.node.span))
}

/// What a matcher is compared with.
fn subject(event: Event, payload: &Value) -> Option<&str> {
    let text = payload[events::matched_field(event)?].as_str().unwrap_or_default();
    if event == Event::FILE_CHANGED { Path::new(text).file_name()?.to_str() } else { Some(text) }
}

/// What keeps a handler of the right event from running.
fn obstacle(
    handler: &Handler,
    payload: &Value,
    call: Option<RuledCall<'_>>,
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
pub fn dead_part(handler: &Handler) -> Option<Flaw> {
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
