//! Reads one hook's stdout as Claude Code does.

use serde_json::{Map, Value};

use super::events;
use super::events::OwnAnswer;
use super::mistake::Mistake;
use crate::agents::hooks::{DECIDING_KEYS, Event, Permission};
use crate::base::diagnostic::clip;

const INSIDE_ONLY: [&str; 4] =
    ["permissionDecision", "permissionDecisionReason", "additionalContext", "updatedInput"];
const TOP_ONLY: [&str; 4] = ["decision", "continue", "stopReason", "systemMessage"];

pub enum Stdout {
    Empty,
    Text(String),
    /// It looks like JSON, and does not parse.
    Broken,
    Refused(Mistake),
    Answer(Box<Answer>),
}

/// The parts of an accepted JSON answer.
#[derive(Default)]
pub struct Answer {
    /// `decision: "block"`, with its reason.
    pub block: Option<String>,
    pub permission: Option<(Permission, String)>,
    /// `continue: false`, with its reason.
    pub halt: Option<String>,
    /// Whether a denial ends the run as well.
    pub interrupts: bool,
    /// Output that is not JSON.
    pub text: Option<String>,
    /// A part whose effect is not known.
    pub unobserved: Option<String>,
    pub context: Option<String>,
    pub system_message: Option<String>,
    pub updated_input: Option<Value>,
    /// What it says in a place where nothing reads it.
    pub misplaced: Vec<Mistake>,
}

impl Answer {
    pub fn refuses(&self) -> bool {
        self.block.is_some() || matches!(self.permission, Some((Permission::Deny, _)))
    }

    pub fn decides(&self) -> bool {
        self.block.is_some()
            || self.permission.is_some()
            || self.halt.is_some()
            || self.context.is_some()
            || self.updated_input.is_some()
    }
}

pub fn holds_decision(text: &str) -> bool {
    // It may have been encoded twice.
    let text = &text.replace("\\\"", "\"");
    text.contains('{')
        && DECIDING_KEYS.iter().map(|key| format!("\"{key}\"")).any(|key| {
            text.match_indices(&key)
                .any(|(at, _)| text[at + key.len()..].trim_start().starts_with(':'))
        })
}

pub fn read(event: Event, text: &str) -> Stdout {
    if text.is_empty() {
        return Stdout::Empty;
    }
    if !(text.starts_with('{') && text.ends_with('}')) {
        return Stdout::Text(text.to_owned());
    }
    match serde_json::from_str::<Map<String, Value>>(text) {
        Ok(top) if names_another_event(event, &top) => Stdout::Refused(Mistake::WrongEvent(event)),
        Ok(top) => accept(event, &top).map_or_else(
            |why| Stdout::Refused(Mistake::Schema(why)),
            |answer| Stdout::Answer(Box::new(answer)),
        ),
        Err(_) => Stdout::Broken,
    }
}

fn names_another_event(event: Event, top: &Map<String, Value>) -> bool {
    let named = top
        .get("hookSpecificOutput")
        .and_then(|specific| events::named(specific["hookEventName"].as_str()?));
    named.is_some_and(|named| named != event)
}

fn accept(event: Event, top: &Map<String, Value>) -> Result<Answer, String> {
    let reason = text(top, "reason")?.unwrap_or_default();
    field(top, "suppressOutput", "true or false", Value::as_bool)?;
    let stop_reason = text(top, "stopReason")?.unwrap_or_default();
    let decision = field(top, "decision", "\"block\" or \"approve\"", |value| {
        value.as_str().filter(|word| matches!(*word, "block" | "approve"))
    })?;
    let mut answer = Answer {
        block: (decision == Some("block")).then(|| reason.clone()),
        permission: (decision == Some("approve") && event == Event::PreToolUse)
            .then(|| (Permission::Allow, reason.clone())),
        halt: (field(top, "continue", "true or false", Value::as_bool)? == Some(false))
            .then_some(stop_reason),
        system_message: text(top, "systemMessage")?,
        misplaced: INSIDE_ONLY
            .into_iter()
            .filter(|key| top.contains_key(*key))
            .map(Mistake::BelongsInside)
            .collect(),
        ..Answer::default()
    };
    if let Some(specific) = field(top, "hookSpecificOutput", "an object", Value::as_object)? {
        accept_specific(event, specific, reason, &mut answer)?;
        // A plugin for several agents may say the same thing in both places.
        answer.misplaced.retain(
            |mistake| !matches!(mistake, Mistake::BelongsInside(key) if specific.contains_key(*key)),
        );
        let at_top = TOP_ONLY
            .into_iter()
            .filter(|key| specific.contains_key(*key) && !top.contains_key(*key));
        answer.misplaced.extend(
            at_top
                .filter(|key| (event, *key) != (Event::PERMISSION_REQUEST, "decision"))
                .map(Mistake::BelongsAtTop),
        );
    }
    Ok(answer)
}

fn accept_specific(
    event: Event,
    specific: &Map<String, Value>,
    reason: String,
    answer: &mut Answer,
) -> Result<(), String> {
    if specific.get("hookEventName").and_then(Value::as_str) != Some(event.name()) {
        return Err(format!("`hookSpecificOutput` needs \"hookEventName\": \"{event}\""));
    }
    if event == Event::SESSION_END {
        return Err(format!("{event} takes no `hookSpecificOutput`"));
    }
    let row = events::row(event);
    answer.context = text(specific, "additionalContext")?.filter(|context| !context.is_empty());
    let permission =
        |value: &Value| Permission::ALL.into_iter().find(|permission| value == permission.name());
    if event == Event::PreToolUse {
        let reason = text(specific, "permissionDecisionReason")?.unwrap_or(reason);
        let decided = field(
            specific,
            "permissionDecision",
            "\"allow\", \"deny\", \"ask\" or \"defer\"",
            permission,
        )?;
        answer.permission = decided.map(|decided| (decided, reason)).or(answer.permission.take());
        answer.updated_input = field(specific, "updatedInput", "an object", Value::as_object)?
            .cloned()
            .map(Value::Object);
    } else if let Some(decision) =
        specific.get("decision").filter(|_| event == Event::PERMISSION_REQUEST)
    {
        let behavior = permission(&decision["behavior"])
            .filter(|behavior| matches!(behavior, Permission::Allow | Permission::Deny));
        let behavior = behavior.ok_or("`decision.behavior` must be \"allow\" or \"deny\"")?;
        if behavior == Permission::Allow
            && !decision.get("updatedPermissions").is_none_or(are_updates)
        {
            return Err("each of `updatedPermissions` needs a `type` and a `destination`, and one with `rules` needs a `behavior` and rules such as {\"toolName\": \"Bash\"}".to_owned());
        }
        answer.permission =
            Some((behavior, decision["message"].as_str().unwrap_or_default().to_owned()));
        answer.updated_input = decision.get("updatedInput").cloned();
        answer.interrupts = behavior == Permission::Deny && decision["interrupt"] == true;
    } else if let Some(ruling) =
        specific.get("permissionDecision").filter(|_| row.takes == Some(OwnAnswer::Denial))
    {
        if ruling == "deny" {
            answer.block = Some(text(specific, "permissionDecisionReason")?.unwrap_or(reason));
        } else {
            answer.unobserved = Some(format!("`permissionDecision: {ruling}`"));
        }
    } else if row.takes == Some(OwnAnswer::Action) {
        let words = ["accept", "decline", "cancel"];
        let action = field(specific, "action", "\"accept\", \"decline\" or \"cancel\"", |value| {
            words.into_iter().find(|word| value == word)
        })?;
        if action.is_some_and(|action| action != "accept") {
            answer.block = Some(reason);
        }
    } else if row.answers.block.is_none() {
        answer.unobserved =
            specific.keys().find(|key| *key != "hookEventName").map(|key| format!("`{key}`"));
    } else {
        let ignored =
            [("permissionDecision", "`permissionDecision`"), ("updatedInput", "`updatedInput`")];
        answer.misplaced.extend(
            ignored
                .into_iter()
                .filter(|(key, _)| specific.contains_key(*key))
                .map(|(_, what)| Mistake::Ignored(what, event)),
        );
    }
    Ok(())
}

fn are_updates(updates: &Value) -> bool {
    let is_update = |update: &Value| {
        let has_rules = |rules: &Value| {
            let is_rule = |rule: &Value| rule["toolName"].is_string();
            update["behavior"].is_string()
                && rules.as_array().is_some_and(|all| all.iter().all(is_rule))
        };
        update["type"].is_string()
            && update["destination"].is_string()
            && update.get("rules").is_none_or(has_rules)
    };
    updates.as_array().is_some_and(|all| all.iter().all(is_update))
}

fn text(object: &Map<String, Value>, key: &str) -> Result<Option<String>, String> {
    Ok(field(object, key, "a string", Value::as_str)?.map(str::to_owned))
}

/// An optional field. If it is there it must be right: even `null` gets the whole answer refused.
fn field<'a, T>(
    object: &'a Map<String, Value>,
    key: &str,
    expected: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<Option<T>, String> {
    let refuse = |value: &Value| match value {
        Value::Null => format!("`{key}` is null; leave it out instead"),
        _ => format!("`{key}` is {}, and must be {expected}", clip(&value.to_string(), 80)),
    };
    object.get(key).map(|value| read(value).ok_or_else(|| refuse(value))).transpose()
}
