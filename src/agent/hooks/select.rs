//! Which of the registered hooks run for an event, and why the others do not.

use serde_json::Value;

use crate::machine::{Layout, TreePath};
use crate::outcome::Fault;
use crate::plan::Suite;
use crate::plugin::{Condition, Defect, Event, Handler, Hooks, SETTINGS_FILES, ToolUse};

/// The hooks of the plugin, or else of the profile, and those of the machine's settings files.
pub struct Registry<'a> {
    suite: &'a Suite,
    settings: Vec<Hooks>,
}

pub struct Selected<'a> {
    /// Each with whether it is the plugin's.
    pub handlers: Vec<(&'a Handler, bool)>,
    pub passed_over: Vec<String>,
    /// Where and why a registration for this event is not loaded.
    pub flaws: Vec<(String, String)>,
}

impl<'a> Registry<'a> {
    pub fn read(suite: &'a Suite, layout: &Layout) -> Self {
        let files = SETTINGS_FILES
            .iter()
            .filter_map(|name| Some((name, layout.locate(&TreePath::parse(name).ok()?))));
        let settings = files
            .filter(|(_, path)| path.exists())
            .map(|(name, path)| Hooks::of_settings(&path, name));
        Self { suite, settings: settings.collect() }
    }

    pub fn select(
        &self,
        event: Event,
        payload: &Value,
        layout: &Layout,
    ) -> Result<Selected<'_>, Fault> {
        let mut selected =
            Selected { handlers: Vec::new(), passed_over: Vec::new(), flaws: Vec::new() };
        let call = payload["tool_name"].as_str().filter(|_| event.has_tool());
        let call = call.map(|tool| ToolUse {
            tool,
            input: &payload["tool_input"],
            project: layout.project(),
            home: layout.home(),
        });
        for (handler, of_plugin) in self.handlers().filter(|(handler, _)| handler.event == event) {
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
        let lost = self.defects().filter(|defect| defect.may_lose(event)).map(|defect| {
            let place = defect
                .diagnostic
                .at
                .as_ref()
                .map_or("the plugin".to_owned(), |at| format!("{}:{}", at.file, at.line));
            (
                place,
                defect
                    .diagnostic
                    .notes
                    .iter()
                    .fold(defect.diagnostic.message.clone(), |text, note| {
                        format!("{text}; {note}")
                    }),
            )
        });
        // With nothing to run, a dropped registration is why; beside others, it is a lost decision.
        if selected.handlers.is_empty() {
            selected.passed_over.extend(lost.map(|(place, why)| format!("{place}: {why}")));
        } else {
            selected.flaws.extend(lost);
        }
        if selected.handlers.is_empty() && selected.passed_over.is_empty() {
            selected.passed_over.push(format!("no hook is registered for {event}"));
        }
        Ok(selected)
    }

    fn handlers(&self) -> impl Iterator<Item = (&Handler, bool)> {
        let of_profile = self
            .suite
            .profile
            .as_ref()
            .and_then(|profile| profile.hook.hooks.as_ref())
            .filter(|_| self.suite.plugin.is_none());
        let of_plugin = self
            .suite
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

    fn defects(&self) -> impl Iterator<Item = &Defect> {
        self.suite
            .plugin
            .iter()
            .flat_map(|plugin| plugin.defects())
            .chain(self.settings.iter().flat_map(|hooks| &hooks.defects))
    }
}

/// What keeps a handler of the right event from running.
fn obstacle(
    handler: &Handler,
    payload: &Value,
    call: Option<ToolUse<'_>>,
) -> Result<Option<String>, Fault> {
    let subject =
        handler.event.matched_field().map(|field| payload[field].as_str().unwrap_or_default());
    if let Some((matcher, subject)) =
        handler.matcher.as_ref().zip(subject).filter(|(matcher, subject)| !matcher.matches(subject))
    {
        return Ok(Some(format!("{}: {}", matcher.span, matcher.explain_miss(subject))));
    }
    let Some(condition) = &handler.condition else { return Ok(None) };
    let why = match (condition.holds(call), &condition.value) {
        (Some(true), _) => return Ok(None),
        (None, _) => {
            return Err(Fault::HookNotRunnable(
                condition.span.clone(),
                "how Claude Code matches this tool's `if` rules is not known".to_owned(),
            ));
        }
        (_, Condition::Never(why)) => format!("never holds: {why}"),
        _ if call.is_none() => format!("never holds: {} has no tool call", handler.event),
        _ => "does not match this call".to_owned(),
    };
    Ok(Some(format!("{}: `if` {} {why}", condition.span, condition.span.text())))
}
