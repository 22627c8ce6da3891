//! What is wrong with a hook's reply in any agent.

use std::fmt;

use regex::regex;
use serde_json::{Map, Value};

use super::{Effect, HandlerKind, Hook, Reply};
use crate::base::diagnostic::{is_near_miss, quoted};
use crate::workspace::Ending;

/// Keys that only a hook's answer would have. In text that is not read as one, they are a lost decision.
pub const DECIDING_KEYS: [&str; 5] =
    ["decision", "hookSpecificOutput", "permissionDecision", "continue", "additionalContext"];

const DECISIONS: [&str; 6] = ["allow", "approve", "ask", "block", "defer", "deny"];

#[derive(Debug, PartialEq)]
pub enum Mistake {
    /// It was killed or timed out.
    Died(Ending),
    DiedAfterAnswer(Ending),
    /// Its shell exited with this code, as it does when a signal has killed the script.
    ScriptDied(u8),
    Unstarted(String),
    Exit(u8),
    BrokenJson(String),
    /// A key as it is written, and as it should be.
    Misspelt(String, &'static str),
    UnknownDecision(String),
    MissingScript {
        blocks: bool,
    },
    /// The profile asks for silence, and this broke it.
    NotSilent(&'static str),
}

impl Mistake {
    /// An interpreter with no script to run exits 2, which explains whatever the agent does about that.
    pub fn of_interpreter(reply: &Reply, effect: &Effect) -> Option<Self> {
        let is_missing = reply.exit_code() == Some(2)
            && says_missing(reply)
            && is_interpreters_complaint(&reply.stderr);
        is_missing.then_some(Self::MissingScript { blocks: effect.blocks })
    }

    pub fn of(hook: &Hook, reply: &Reply, effect: &Effect, must_be_silent: bool) -> Option<Self> {
        let failure = if effect.fails_closed {
            // It was meant to block when it fails, but not to be unable to start.
            let is_command = matches!(hook.kind, HandlerKind::Shell(_) | HandlerKind::Exec { .. });
            let never_ran = matches!(reply.exit_code(), Some(126 | 127))
                || (reply.ending.is_err() && is_command);
            never_ran.then_some(Self::MissingScript { blocks: true })
        } else {
            Self::of_reply(reply, effect)
        };
        failure.or_else(|| noise(reply, effect).filter(|_| must_be_silent).map(Self::NotSilent))
    }

    fn of_reply(reply: &Reply, effect: &Effect) -> Option<Self> {
        match &reply.ending {
            Err(why) => Some(Self::Unstarted(why.clone())),

            Ok(Ending::Exited(code @ 129..=159)) if effect.blocks || effect.decides() => {
                Some(Self::ScriptDied(*code))
            }
            // Beside a block that works, a stray key has lost nothing.
            Ok(Ending::Exited(_)) if effect.blocks => None,
            Ok(Ending::Exited(code @ (1 | 3..))) if !effect.decides() => Some(Self::Exit(*code)),
            Ok(Ending::Exited(_)) => Self::of_json(reply.trimmed(), effect),
            Ok(ending) if effect.decides() => Some(Self::DiedAfterAnswer(*ending)),
            Ok(ending) => Some(Self::Died(*ending)),
        }
    }

    fn of_json(text: &str, effect: &Effect) -> Option<Self> {
        if !(text.starts_with('{') && text.ends_with('}')) {
            return None;
        }
        match serde_json::from_str(text) {
            Err(error) => Some(Self::BrokenJson(error.to_string())),
            Ok(answer) => {
                let all = entries(&answer);
                let unheard = || foreign_refusal(&all).or_else(|| unknown_decision(&all));
                misspelt(&all).or_else(|| unheard().filter(|_| !effect.decides()))
            }
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DiedAfterAnswer(ending) => write!(f, "it {ending} after it had answered"),
            Self::ScriptDied(code) => write!(
                f,
                "its script was killed by signal {} after it had answered, which the shell reports as exit {code}",
                code - 128
            ),
            Self::UnknownDecision(word) => write!(
                f,
                "its decision {} is no word that an agent knows, so it is ignored",
                quoted(word)
            ),
            Self::Died(ending) => {
                write!(f, "it {ending}, so its answer is dropped and the agent carries on")
            }
            Self::Unstarted(why) if !why.starts_with("cannot start") => {
                write!(f, "{why}, so the agent carries on without it")
            }
            Self::Unstarted(why) => {
                write!(f, "{why}; with `args`, `command` is one program and no shell runs it")
            }
            Self::Exit(126) => {
                f.write_str("exit 126 does not block: the script is not executable; `chmod +x` it")
            }
            Self::Exit(127) => f.write_str(
                "exit 127 does not block: the shell found no such command; check the path, \
                 and that any variable in it is in double quotes",
            ),
            Self::Exit(code) => write!(
                f,
                "exit {code} does not block: exit 2 does. If no block was meant, it crashed"
            ),
            Self::BrokenJson(why) => write!(
                f,
                "its JSON does not parse ({why}), so it is dropped; print one JSON object"
            ),
            Self::Misspelt(key, proper) => write!(f, "its `{key}` is ignored; write `{proper}`"),
            Self::MissingScript { blocks } => write!(
                f,
                "{}its script is missing; check the path, and that any variable in it is in double quotes",
                if *blocks { "it blocks only because " } else { "" }
            ),
            Self::NotSilent(what) => {
                write!(f, "the profile asks for silence unless it blocks, and it gave {what}")
            }
        }
    }
}

/// Whether the hook printed no answer, and complains of a file that is not there.
pub fn says_missing(reply: &Reply) -> bool {
    let complaint = reply.stderr.to_lowercase();
    reply.trimmed().is_empty()
        && ["no such file", "can't open"].iter().any(|words| complaint.contains(words))
}

/// What a hook said elsewhere, when it refuses something and the place for its reason is empty.
pub fn lost_reason(reply: &Reply, effect: &Effect) -> Option<String> {
    let (advice, answer) = (effect.lacks_reason?, reply.json());
    let is_reason =
        |key: &str| key.to_lowercase().contains("reason") || matches!(key, "message" | "error");
    let all = answer.as_object().map(entries).unwrap_or_default();
    let under_keys = all.into_iter().filter(|(key, _)| is_reason(key));
    let under_keys =
        under_keys.filter_map(|(key, value)| Some((format!("under `{key}`"), value.as_str()?)));
    let plain = Some(reply.trimmed()).filter(|text| !text.starts_with('{')).unwrap_or_default();
    let streams = [("on stdout".to_owned(), plain), ("on stderr".to_owned(), reply.stderr.trim())];
    let (place, text) = under_keys.chain(streams).find(|(_, text)| !text.is_empty())?;
    Some(format!(
        "it gives the agent no reason, and {} {place} reaches nobody; {advice}",
        quoted(text)
    ))
}

fn noise(reply: &Reply, effect: &Effect) -> Option<&'static str> {
    match reply.exit_code() {
        Some(1..) => Some("an exit code other than 0"),
        _ if reply.json()["systemMessage"].is_string() => {
            Some("a `systemMessage`, as a guard does that could not run")
        }
        _ if !effect.blocks && !reply.stdout.is_empty() => Some("output"),
        _ => None,
    }
}

fn unknown_decision(entries: &[(&str, &Value)]) -> Option<Mistake> {
    let decisions =
        entries.iter().filter(|(key, _)| matches!(*key, "decision" | "permissionDecision"));
    let word = decisions
        .filter_map(|(_, value)| value.as_str())
        .find(|word| !word.is_empty() && !DECISIONS.contains(word))?;
    Some(Mistake::UnknownDecision(word.to_owned()))
}

/// The entries of an answer at any depth, but for those of the tool's own input.
fn entries(object: &Map<String, Value>) -> Vec<(&str, &Value)> {
    let mut all = Vec::new();
    for (key, value) in object {
        all.push((key.as_str(), value));
        let is_walked = key == "hookSpecificOutput" || key == "decision";
        all.extend(value.as_object().filter(|_| is_walked).map(entries).unwrap_or_default());
    }
    all
}

/// A refusal in some other agent's words, or in made-up ones.
fn foreign_refusal(entries: &[(&str, &Value)]) -> Option<Mistake> {
    let is_refusal = |word: &str| matches!(word, "block" | "blocked" | "deny" | "denied");
    let refuses = |key: &str, value: &Value| match value {
        Value::Bool(true) => is_refusal(key),
        Value::Bool(false) => matches!(key, "allow" | "allowed"),
        _ => {
            matches!(key, "permission" | "action" | "behavior" | "result" | "status" | "verdict")
                && value.as_str().is_some_and(is_refusal)
        }
    };
    let (key, _) = entries.iter().find(|(key, value)| refuses(key, value))?;
    Some(Mistake::Misspelt((*key).to_owned(), "decision"))
}

/// A decision under nearly the right key. A hook for several agents may give the right one as well.
fn misspelt(entries: &[(&str, &Value)]) -> Option<Mistake> {
    let decides = |proper: &str, value: &Value| match proper {
        "continue" => *value == false,
        "hookSpecificOutput" | "updatedInput" => value.is_object(),
        _ => value.is_string(),
    };
    let keys = DECIDING_KEYS.into_iter().chain(["updatedInput"]);
    keys.filter(|proper| entries.iter().all(|(key, _)| key != proper)).find_map(|proper| {
        let (key, _) = entries
            .iter()
            .find(|(key, value)| is_near_miss(key, proper) && decides(proper, value))?;
        Some(Mistake::Misspelt((*key).to_owned(), proper))
    })
}

/// Whether stderr is a shell or an interpreter saying that it has no script to run.
fn is_interpreters_complaint(stderr: &str) -> bool {
    let complaint = regex!(
        r"(?m)^\S*(?:[Pp]ython[0-9.]*: can't open file|sh: 0: (?:cannot|Can't) open|awk: .*(?:cannot|can't) open)|^Can't open perl script"
    );
    complaint.is_match(stderr)
}
