//! What a hook evidently meant, in any agent's words, and how to say it so that several agents hear.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::RegexSet;

use super::{Event, HookOutcome, Reply};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Block,
    Ask,
    Halt,
    Context,
    Rewrite,
}

/// They are searched for in text, since an answer that is lost is often not even JSON.
const SIGNS: [(Intent, &str); 5] = [
    (Intent::Block, r#""(permissionDecision|decision|behavior)"\s*:\s*"(?i:deny|block)""#),
    (Intent::Ask, r#""(permissionDecision|decision)"\s*:\s*"(?i:ask|defer)""#),
    (Intent::Halt, r#""continue"\s*:\s*false"#),
    (Intent::Context, r#""additional(Context|_context)"\s*:\s*"[^"]"#),
    (
        Intent::Rewrite,
        r#""(updatedInput|modifiedArgs)"\s*:\s*\{|"hookSpecificOutput"[^}]*"tool_input""#,
    ),
];

/// A way to write an answer. Of those with one intent, the earlier is advised first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phrasing {
    Denial,
    Refusal,
    Block,
    Question,
    Halt,
    Context,
    BareContext,
    TwoContexts,
    Rewrite,
    Replacement,
}

impl Phrasing {
    fn parts(self) -> (Intent, &'static str) {
        match self {
            Self::Denial => (
                Intent::Block,
                r#"{"decision":"block","reason":"WHY","hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"WHY"}}"#,
            ),
            Self::Refusal => (
                Intent::Block,
                r#"{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"WHY"}}}"#,
            ),
            Self::Block => (Intent::Block, r#"{"decision":"block","reason":"WHY"}"#),
            Self::Question => (
                Intent::Ask,
                r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"WHY"}}"#,
            ),
            Self::Halt => (Intent::Halt, r#"{"continue":false,"stopReason":"WHY"}"#),
            Self::Context => (
                Intent::Context,
                r#"{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"TEXT"}}"#,
            ),
            Self::BareContext => (Intent::Context, r#"{"additionalContext":"TEXT"}"#),
            Self::TwoContexts => (
                Intent::Context,
                r#"{"additionalContext":"TEXT","hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"TEXT"}}"#,
            ),
            Self::Rewrite => (
                Intent::Rewrite,
                r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"NEW"}}}"#,
            ),
            Self::Replacement => {
                (Intent::Rewrite, r#"{"hookSpecificOutput":{"tool_input":{"command":"NEW"}}}"#)
            }
        }
    }
}

/// An agent's title, and the answers that it obeys on one event.
pub type Listener = (&'static str, &'static [Phrasing]);

impl Intent {
    /// The first thing that `reply` meant and that did not come about.
    pub fn lost(event: Event, reply: &Reply, outcome: &HookOutcome) -> Option<Self> {
        Self::of(event, reply).into_iter().find(|intent| match intent {
            Self::Block => !outcome.blocks && !outcome.halts,
            Self::Ask => !outcome.blocks,
            Self::Halt => !outcome.halts,
            Self::Context => outcome.context.is_empty() && !outcome.blocks,
            Self::Rewrite => outcome.updated_input.is_none() && !outcome.blocks,
        })
    }

    fn of(event: Event, reply: &Reply) -> Vec<Self> {
        static SET: LazyLock<RegexSet> = LazyLock::new(|| {
            RegexSet::new(SIGNS.map(|(_, sign)| sign)).expect("the patterns are valid")
        });
        let text = reply.stdout.trim();
        let is_note = reply.exit_code() == Some(0)
            && matches!(event, Event::SessionStart | Event::UserPromptSubmit)
            && !text.is_empty()
            && !text.starts_with('{');
        let found = SET.matches(&format!("{text}\n{}", reply.stderr));
        let is_meant = |(index, (intent, _)): &(usize, (Self, &str))| {
            found.matched(*index)
                || (*intent == Self::Block && reply.exit_code() == Some(2))
                || (*intent == Self::Context && is_note)
        };
        SIGNS.into_iter().enumerate().filter(is_meant).map(|(_, (intent, _))| intent).collect()
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Ask => "request to ask the user",
            Self::Halt => "halt",
            Self::Context => "context",
            Self::Rewrite => "new input",
        }
    }

    /// How to say it so that all of `agents` hear, or else what to say to each.
    pub fn advice(self, event: Event, agents: &[Listener]) -> String {
        let titles =
            |agents: &[Listener]| Vec::from_iter(agents.iter().map(|(title, _)| *title)).join(", ");
        let filled = |way: Phrasing| way.parts().1.replace("EVENT", event.name());
        let (all, ways) = (titles(agents), self.phrasings(agents));
        if let Some(way) =
            ways.iter().find(|way| agents.iter().all(|(_, heard)| heard.contains(way)))
        {
            return format!("in {all} it works to exit 0 and print {}", filled(*way));
        }
        let (mut left, mut parts) = (agents.to_vec(), Vec::new());
        for way in ways {
            let served = Vec::from_iter(left.extract_if(.., |(_, heard)| heard.contains(&way)));
            parts.extend(
                (!served.is_empty()).then(|| format!("{} for {}", filled(way), titles(&served))),
            );
        }
        if left.is_empty() {
            return format!("no one answer works in {all}; print {}", parts.join(", and "));
        }
        let can_block =
            matches!(self, Self::Ask | Self::Halt) && !Self::Block.phrasings(agents).is_empty();
        let instead =
            can_block.then(|| format!("; block instead: {}", Self::Block.advice(event, agents)));
        format!(
            "on {event}, no {} works in {}{}",
            self.noun(),
            titles(&left),
            instead.unwrap_or_default()
        )
    }

    /// The ways to say it that any of `agents` hears.
    fn phrasings(self, agents: &[Listener]) -> BTreeSet<Phrasing> {
        let heard = agents.iter().flat_map(|(_, heard)| heard.iter().copied());
        heard.filter(|way| way.parts().0 == self).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_claims_nothing_of_an_agent_that_was_not_seen_to_hear_it() {
        let advice = |agents: &[Listener]| Intent::Block.advice(Event::PreToolUse, agents);
        let known = ("Known", &[Phrasing::Denial][..]);
        assert!(advice(&[known]).starts_with("in Known it works to exit 0 and print {"));
        assert_eq!(advice(&[known, ("New", &[])]), "on PreToolUse, no block works in New");
    }
}
