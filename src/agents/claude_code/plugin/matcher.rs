//! A hook group's `matcher`.

use crate::agents::claude_code::events;
use crate::agents::hooks::{Backtracks, Event, Pattern};
use crate::agents::replay::mcp_parts;

/// What a matcher's text means to Claude Code.
#[derive(Clone, Debug)]
pub enum Matcher {
    Everything,
    /// Exact, case-sensitive names.
    Names(Vec<String>),
    /// An unanchored JavaScript regular expression.
    Pattern(String, Pattern),
    /// Not a valid expression. It loads without a word and never fires.
    Invalid(String),
}

/// Why a matcher, or one of its names, can never fire.
#[derive(Debug, thiserror::Error)]
pub enum Dead<'a> {
    #[error("`{name}` never matches `{proper}`: matchers are case-sensitive")]
    Case { name: &'a str, proper: &'static str },
    #[error("`{0}` is read as one name")]
    Spaced(&'a str),
    #[error("`{0}` is read as the whole name of a tool, and is that of a server")]
    Server(&'a str),
    #[error("the matcher can never fire: it sees only the tool's name")]
    PermissionRule,
    #[error("the matcher can never fire: it is not a JavaScript regular expression")]
    Invalid,
    #[error("the matcher can never fire: it is not an expression")]
    Expression,
}

fn dead_name<'a>(name: &'a str, listed: &[String], known: &[&'static str]) -> Option<Dead<'a>> {
    // A plugin for several agents may list each tool in both spellings.
    let is_meant = |proper: &&&str| {
        proper.eq_ignore_ascii_case(name) && listed.iter().all(|other| other != *proper)
    };
    match known.iter().find(is_meant) {
        Some(proper) => Some(Dead::Case { name, proper }),
        None if known.contains(&"Bash")
            && name.starts_with("mcp__")
            && mcp_parts(name).is_none_or(|(_, tool)| tool.is_empty()) =>
        {
            Some(Dead::Server(name))
        }
        None => (!known.is_empty() && name.contains(' ')).then_some(Dead::Spaced(name)),
    }
}

impl Matcher {
    pub fn parse(text: &str) -> Self {
        if matches!(text, "" | "*") {
            return Self::Everything;
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-,| ".contains(c)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            return Self::Names(names.map(str::to_owned).collect());
        }
        Pattern::new(text).map_or_else(
            || Self::Invalid(text.to_owned()),
            |pattern| Self::Pattern(text.to_owned(), pattern),
        )
    }

    pub fn matches(&self, subject: &str) -> Result<bool, Backtracks> {
        // `Task` is the Agent tool's earlier name, and still matches it.
        let mut spellings = [subject].into_iter().chain((subject == "Agent").then_some("Task"));
        match self {
            Self::Everything => Ok(true),
            Self::Names(names) => {
                Ok(spellings.any(|subject| names.iter().any(|name| name == subject)))
            }
            Self::Pattern(_, pattern) => pattern.finds_any(spellings.map(str::to_owned).collect()),
            Self::Invalid(_) => Ok(false),
        }
    }

    /// What in it can never fire for `event`, whatever tools there are.
    pub fn dead_parts(&self, event: Event) -> Vec<Dead<'_>> {
        let known = events::matched_names(event);
        let whole = match self {
            _ if events::matched_field(event).is_none() => None,
            Self::Names(names) => {
                return names.iter().filter_map(|name| dead_name(name, names, &known)).collect();
            }
            Self::Pattern(..) if known.iter().any(|name| self.matches(name) != Ok(false)) => None,
            _ if event.has_tool() && self.is_permission_rule() => Some(Dead::PermissionRule),
            Self::Invalid(_) => Some(Dead::Invalid),
            Self::Pattern(text, _)
                if text.replace("(?=", "").replace("(?<=", "").contains(['"', '=']) =>
            {
                Some(Dead::Expression)
            }
            _ => None,
        };
        whole.into_iter().collect()
    }

    /// Says that, and if it can why, this does not match `subject`.
    pub fn explain_miss(&self, subject: &str) -> String {
        let (text, hint) = match self {
            Self::Everything => ("*".to_owned(), ""),
            Self::Names(names) if names.iter().any(|name| name.eq_ignore_ascii_case(subject)) => {
                (names.join("|"), ": matchers are case-sensitive")
            }
            Self::Names(names) => (names.join("|"), ""),
            Self::Pattern(text, _) | Self::Invalid(text) if self.is_permission_rule() => (
                text.clone(),
                ": a matcher sees only the tool's name, and a permission rule belongs in `if`",
            ),
            Self::Pattern(text, _) => (text.clone(), ""),
            Self::Invalid(text) => {
                (text.clone(), ": it is not a valid JavaScript regular expression")
            }
        };
        format!("matcher `{text}` never matches `{subject}`{hint}")
    }

    /// Whether it is spelt like `Bash(git *)`.
    fn is_permission_rule(&self) -> bool {
        let (Self::Pattern(text, _) | Self::Invalid(text)) = self else { return false };
        text.split_once('(').is_some_and(|(tool, _)| {
            tool.starts_with(|c: char| c.is_ascii_uppercase())
                && tool.chars().all(|c| c.is_ascii_alphabetic())
                && self.matches(tool) == Ok(false)
        })
    }
}
