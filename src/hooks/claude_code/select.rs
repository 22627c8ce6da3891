//! Which of the registered hooks run for an event, and why the others do not.

use serde_json::Value;

use super::plugin::{Condition, Defect, Handler, Hooks, ToolUse};
use super::{ClaudeCode, SETTINGS_FILES, events};
use crate::hooks::{Event, Flaw, NotRunnable};
use crate::machine::{Layout, TreePath};
use crate::shell::ShellError;

/// The hooks of the plugin, or else of the profile, and those of the machine's settings files.
pub struct Registry<'a> {
    agent: &'a ClaudeCode,
    settings: Vec<Hooks>,
}

pub struct Selected<'a> {
    /// Each with whether it is the plugin's.
    pub handlers: Vec<(&'a Handler, bool)>,
    pub passed_over: Vec<String>,
    /// The registrations for this event that are not loaded.
    pub lost: Vec<Flaw>,
    pub dead: Vec<Flaw>,
}

impl<'a> Registry<'a> {
    pub fn read(agent: &'a ClaudeCode, layout: &Layout) -> Self {
        let files = SETTINGS_FILES
            .iter()
            .filter_map(|name| Some((name, layout.locate(&TreePath::parse(name).ok()?))));
        let settings = files
            .filter(|(_, path)| path.exists())
            .map(|(name, path)| Hooks::of_settings(&path, name));
        Self { agent, settings: settings.collect() }
    }

    pub fn select(
        &self,
        event: Event,
        payload: &Value,
        layout: &Layout,
    ) -> Result<Selected<'_>, NotRunnable> {
        let mut selected = Selected {
            handlers: Vec::new(),
            passed_over: Vec::new(),
            lost: Vec::new(),
            dead: Vec::new(),
        };
        // The most local file has the last word.
        if let Some(off) = self
            .settings
            .iter()
            .rev()
            .find_map(|hooks| hooks.disables_all.as_ref())
            .filter(|off| off.value)
        {
            selected
                .passed_over
                .push(format!("{}: `disableAllHooks` switches every hook off", off.span));
            return Ok(selected);
        }
        let call = payload["tool_name"].as_str().filter(|_| event.has_tool());
        let call = call.map(|tool| ToolUse {
            tool,
            input: &payload["tool_input"],
            project: layout.project(),
            home: layout.home(),
        });
        for (handler, of_plugin) in self.handlers().filter(|(handler, _)| handler.event == event) {
            selected.dead.extend(dead_part(handler));
            match obstacle(handler, payload, call)? {
                Some(why) => selected.passed_over.push(why),
                None if selected
                    .handlers
                    .iter()
                    .any(|(other, own)| other.action == handler.action && *own == of_plugin) => {}
                None => selected.handlers.push((handler, of_plugin)),
            }
        }
        selected.passed_over.dedup();
        let lost = self.defects().filter(|defect| defect.may_lose(event)).map(flaw_of);
        // With nothing to run, a dropped registration is why; beside others, it is a lost decision.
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

    fn handlers(&self) -> impl Iterator<Item = (&Handler, bool)> {
        let of_profile = self.agent.of_target.as_ref().filter(|_| self.agent.plugin.is_none());
        let of_plugin = self
            .agent
            .plugin
            .iter()
            .flat_map(|plugin| plugin.handlers())
            .map(|handler| (handler, true));
        of_plugin.chain(
            of_profile
                .into_iter()
                .chain(&self.settings)
                .flat_map(|hooks| &hooks.handlers)
                .map(|handler| (handler, false)),
        )
    }

    pub fn env(&self) -> impl Iterator<Item = (String, String)> {
        self.settings.iter().flat_map(|hooks| hooks.env.clone())
    }

    fn defects(&self) -> impl Iterator<Item = &Defect> {
        self.agent
            .plugin
            .iter()
            .flat_map(|plugin| plugin.defects())
            .chain(self.settings.iter().flat_map(|hooks| &hooks.defects))
    }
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
    let subject = events::matched_field(handler.event)
        .map(|field| payload[field].as_str().unwrap_or_default());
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
            let why = format!("the command cannot be matched with `if`: {}", ShellError::TooDeep);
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
    in_matcher.or_else(|| {
        let condition = handler.condition.as_ref()?;
        let why = match &condition.value {
            Condition::Never(why) => format!("its `if` never holds: {why}"),
            _ if handler.event.has_tool() => return None,
            _ => format!("its `if` never holds: {} has no tool call", handler.event),
        };
        Some(Flaw { hook: condition.span.to_string(), why })
    })
}
