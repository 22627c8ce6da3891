//! What a hook evidently meant, in any agent's words, and how to say it so that several agents hear.

use std::sync::LazyLock;

use regex::RegexSet;

use super::AgentKind::{ClaudeCode, Codex, CopilotCli, GeminiCli};
use super::{AgentKind, Event, HookOutcome, Reply};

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

const DENIAL: &str = r#"{"decision":"block","reason":"WHY","hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"WHY"}}"#;
const QUESTION: &str = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"WHY"}}"#;
const REFUSAL: &str = r#"{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"WHY"}}}"#;
const BLOCK: &str = r#"{"decision":"block","reason":"WHY"}"#;
const HALT: &str = r#"{"continue":false,"stopReason":"WHY"}"#;
const CONTEXT: &str =
    r#"{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"TEXT"}}"#;
const BARE_CONTEXT: &str = r#"{"additionalContext":"TEXT"}"#;
const TWO_CONTEXTS: &str = r#"{"additionalContext":"TEXT","hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"TEXT"}}"#;
const REWRITE: &str = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"NEW"}}}"#;
const REPLACEMENT: &str = r#"{"hookSpecificOutput":{"tool_input":{"command":"NEW"}}}"#;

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
    pub fn advice(self, event: Event, agents: &[AgentKind]) -> String {
        let titles = |agents: &mut dyn Iterator<Item = &AgentKind>| {
            agents.map(|agent| agent.title()).collect::<Vec<_>>().join(", ")
        };
        let (all, answers) = (titles(&mut agents.iter()), self.answers(event));
        let filled = |answer: &str| answer.replace("EVENT", event.name());
        let serves_all = |heard: &[AgentKind]| agents.iter().all(|agent| heard.contains(agent));
        if let Some((answer, _)) = answers.iter().find(|(_, heard)| serves_all(heard)) {
            return format!("in {all} it works to exit 0 and print {}", filled(answer));
        }
        let is_deaf = |agent: &&AgentKind| answers.iter().all(|(_, heard)| !heard.contains(agent));
        let deaf = titles(&mut agents.iter().filter(is_deaf));
        if !deaf.is_empty() {
            let can_block =
                matches!(self, Self::Ask | Self::Halt) && !Self::Block.answers(event).is_empty();
            let instead = can_block
                .then(|| format!("; block instead: {}", Self::Block.advice(event, agents)));
            return format!(
                "on {event}, no {} works in {deaf}{}",
                self.noun(),
                instead.unwrap_or_default()
            );
        }
        let (mut left, mut parts) = (agents.to_vec(), Vec::new());
        for (answer, heard) in answers {
            let served = titles(&mut left.iter().filter(|agent| heard.contains(agent)));
            parts.extend((!served.is_empty()).then(|| format!("{} for {served}", filled(answer))));
            left.retain(|agent| !heard.contains(agent));
        }
        format!("no one answer works in {all}; print {}", parts.join(", and "))
    }

    /// Each way to say it, with the agents that hear it. Copilot CLI is taken to be given the
    /// event's name in Claude Code's spelling.
    fn answers(self, event: Event) -> &'static [(&'static str, &'static [AgentKind])] {
        use Event::{PostToolUse, PreToolUse, SessionStart, Stop, UserPromptSubmit};
        match (self, event) {
            (Self::Block, PreToolUse) => &[(DENIAL, &AgentKind::ALL)],
            (Self::Block, Event::PERMISSION_REQUEST) => &[(REFUSAL, &[ClaudeCode, Codex])],
            (Self::Block, UserPromptSubmit | PostToolUse | Stop) => &[(BLOCK, &AgentKind::ALL)],
            (Self::Ask, PreToolUse) => &[(QUESTION, &[ClaudeCode, CopilotCli])],
            (Self::Halt, SessionStart) => &[(HALT, &[Codex])],
            (Self::Halt, UserPromptSubmit | Stop) => &[(HALT, &[ClaudeCode, Codex, GeminiCli])],
            (Self::Halt, PreToolUse | PostToolUse) => &[(HALT, &[ClaudeCode, GeminiCli])],
            (Self::Context, PreToolUse) => &[(CONTEXT, &[ClaudeCode, Codex, CopilotCli])],
            (Self::Context, SessionStart | UserPromptSubmit | PostToolUse) => &[
                (CONTEXT, &[ClaudeCode, Codex, GeminiCli]),
                (BARE_CONTEXT, &[CopilotCli]),
                (TWO_CONTEXTS, &[ClaudeCode, GeminiCli, CopilotCli]),
            ],
            (Self::Context, Stop) => &[(CONTEXT, &[ClaudeCode])],
            (Self::Rewrite, PreToolUse) => {
                &[(REWRITE, &[ClaudeCode, Codex, CopilotCli]), (REPLACEMENT, &[GeminiCli])]
            }
            _ => &[],
        }
    }
}
