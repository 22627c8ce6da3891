//! What Claude Code takes one hook to have said, from its output and its exit code together.

use std::sync::LazyLock;

use regex::Regex;

use super::answer::{
    Answer, Stdout, {self},
};
use super::events::{
    Effect, OwnAnswer, Reach, {self},
};
use super::mistake::Mistake;
use super::plugin::{Action, Handler};
use super::registry::Origin;
use super::tool::lacking_keys;
use crate::base::diagnostic::{Span, quoted};
use crate::hooks::{Event, NotRunnable, Permission, Reply, Scene, Verdict};
use crate::workspace::Ending;

/// How Claude Code's reason starts when a hook blocks by failing.
const FAILED: &str = "failed; blocking because onFailure is \"block\"";

pub struct Hearing<'a> {
    pub handler: &'a Handler,
    pub origin: &'a Origin,
    pub reply: &'a Reply,
    pub tool: Option<&'a str>,
    pub scene: Scene<'a>,
}

/// The part of an answer that has an effect, and what is wrong with the rest.
pub struct Heard {
    pub place: Span,
    pub answer: Answer,
    pub mistakes: Vec<Mistake>,
    pub lost_reason: Option<String>,
    /// Why its decision would not hold in every session.
    pub unsteady: Option<&'static str>,
}

impl Hearing<'_> {
    pub fn heard(&self) -> Result<Heard, NotRunnable> {
        let mut mistakes = Vec::new();
        let mut answer = match (&self.handler.action, &self.scene.firing.verdict) {
            (Action::Prompt(_), Some(verdict)) => self.of_verdict(verdict)?,
            _ => self.of_reply(&mut mistakes),
        };
        if self.handler.is_async {
            let decides =
                answer.block.is_some() || answer.halt.is_some() || answer.permission.is_some();
            if decides
                || (self.handler.blocks_on_failure() && mistakes.iter().any(Mistake::is_failure))
            {
                mistakes.push(Mistake::Async);
            }
            answer = Answer::default();
        } else {
            self.keep_what_counts(&mut answer, &mut mistakes)?;
            self.block_on_failure(&mut answer, &mut mistakes)?;
        }
        let lacking = self
            .tool
            .zip(answer.updated_input.as_ref())
            .map(|(tool, input)| lacking_keys(tool, input));
        mistakes.extend(lacking.filter(|keys| !keys.is_empty()).map(Mistake::PartialInput));
        if self.scene.must_be_silent && mistakes.is_empty() {
            mistakes.extend(self.noise(&answer).map(Mistake::NotSilent));
        }
        let unsteady = (self.handler.has_flag("asyncRewake") && answer.refuses() && self.event().is_guard()).then_some(
            "with `asyncRewake` it denies only under `claude -p`; in a lasting session the call goes ahead",
        );
        let (place, lost_reason) = (self.handler.node.span.clone(), self.lost_reason(&answer));
        Ok(Heard { place, answer, mistakes, lost_reason, unsteady })
    }

    fn event(&self) -> Event {
        self.handler.event
    }

    fn unobserved(&self, what: &str) -> NotRunnable {
        let why =
            format!("what {what} does on {} has not been observed in Claude Code", self.event());
        NotRunnable { place: self.handler.node.span.clone(), why }
    }

    fn of_verdict(&self, verdict: &Verdict) -> Result<Answer, NotRunnable> {
        let reason = Some(verdict.reason.clone());
        let (block, halt) = match self.event() {
            _ if verdict.ok => (None, None),
            Event::Stop | Event::SubagentStop => (reason.filter(|_| !verdict.impossible), None),
            Event::PreToolUse | Event::PostToolUse | Event::UserPromptSubmit => {
                (reason.clone(), reason.filter(|_| !self.handler.has_flag("continueOnBlock")))
            }
            _ => return Err(self.unobserved("a `prompt` handler's `ok: false`")),
        };
        Ok(Answer { block, halt, ..Answer::default() })
    }

    fn of_reply(&self, mistakes: &mut Vec<Mistake>) -> Answer {
        let (event, reply) = (self.event(), self.reply);
        let stdout = answer::read(event, &reply.stdout);
        let code = match &reply.ending {
            Ok(Ending::Exited(code)) => *code,
            // What it printed before it died still counts, as it does beside any other exit code.
            Ok(Ending::Signalled(_)) if matches!(&stdout, Stdout::Answer(answer) if answer.decides()) => {
                1
            }
            Ok(Ending::TimedOut(limit)) if event == Event::SESSION_END => {
                mistakes.push(Mistake::OutlivesSession(*limit));
                return Answer::default();
            }
            other => {
                mistakes.push(other.clone().map_or_else(Mistake::Unstarted, Mistake::Died));
                return Answer::default();
            }
        };
        let says_missing = matches!(stdout, Stdout::Empty)
            && ["no such file", "can't open"]
                .iter()
                .any(|words| reply.stderr.to_lowercase().contains(words));
        let mut answer = self.of_stdout(stdout, code, mistakes);
        let forgives_missing =
            event.is_stop() || (event == Event::UserPromptSubmit && *self.origin == Origin::Plugin);
        match code {
            2 if says_missing && forgives_missing => {
                mistakes.push(Mistake::TakenForMissingScript(event))
            }
            2 if event == Event::PERMISSION_REQUEST && answer.permission.is_some() => {}
            2 if !answer.refuses() => {
                if says_missing && is_interpreters_complaint(&reply.stderr) {
                    mistakes.push(Mistake::MissingScript);
                }
                answer.block = Some(reply.stderr.trim().to_owned());
            }
            0 | 2 => {}
            _ if answer.decides() => {}
            _ => mistakes.push(Mistake::Exit(code)),
        }
        // Beside a block that works, a stray key has lost nothing.
        if !answer.refuses() {
            mistakes.append(&mut answer.misplaced);
        }
        answer
    }

    fn of_stdout(&self, stdout: Stdout, code: u8, mistakes: &mut Vec<Mistake>) -> Answer {
        let mistake = match (stdout, code) {
            (Stdout::Answer(answer), _) => return *answer,
            // It still blocks, but its stderr does not reach the model.
            (Stdout::Refused(mistake @ Mistake::WrongEvent(_)), 2) => {
                mistakes.push(mistake);
                return Answer { block: Some(String::new()), ..Answer::default() };
            }
            (_, 2) => None,
            (Stdout::Refused(mistake), _) => Some(mistake),
            (Stdout::Text(_), 0) if self.handler.kind() == "http" => Some(Mistake::TextFromServer),
            (Stdout::Text(text), 0) => {
                mistakes.extend(answer::holds_decision(&text).then_some(Mistake::JsonAmidText));
                return Answer { text: Some(text), ..Answer::default() };
            }
            (Stdout::Empty, 0) if answer::holds_decision(&self.reply.stderr) => {
                Some(Mistake::JsonOnStderr)
            }
            _ => None,
        };
        mistakes.extend(mistake);
        Answer::default()
    }

    /// Leaves in `answer` only what the event heeds, each part under the effect that it has.
    fn keep_what_counts(
        &self,
        answer: &mut Answer,
        mistakes: &mut Vec<Mistake>,
    ) -> Result<(), NotRunnable> {
        let (event, row) = (self.event(), events::row(self.event()));
        if let Some(key) = &answer.unobserved {
            return Err(self.unobserved(key));
        }
        if row.takes == Some(OwnAnswer::Path) {
            if answer.text.is_none() || answer.block.is_some() {
                mistakes.extend(answer.block.is_none().then_some(Mistake::NoPath));
                answer.block = Some(String::new());
            }
            return Ok(());
        }
        let mut effect = |part: &mut Option<String>, known: Option<Effect>, what: &'static str| {
            let effect =
                part.as_ref().map(|_| known.ok_or_else(|| self.unobserved(what))).transpose()?;
            if effect == Some(Effect::Lost) {
                *part = None;
                mistakes.push(Mistake::Ignored(what, event));
            }
            Ok(effect)
        };
        let of_block =
            effect(&mut answer.block, row.answers.block, "a block, by `decision` or by exit 2,")?;
        let of_halt = effect(&mut answer.halt, row.answers.halt, "`continue: false`")?;
        if of_block == Some(Effect::Halts) {
            answer.halt = answer.halt.take().or_else(|| answer.block.clone());
        }
        if of_halt == Some(Effect::TellsModel) {
            answer.block = answer.halt.take();
        }

        let parts = [
            (answer.context.take(), row.answers.context, "`additionalContext`"),
            (answer.text.take(), row.answers.text, "plain text"),
            (answer.system_message.take(), row.answers.message, "a `systemMessage`"),
        ];
        if parts[0].0.is_some() && row.answers.context == Some(Reach::Nobody) {
            mistakes.push(Mistake::Ignored("`additionalContext`", event));
        }
        for (text, reach, what) in parts.into_iter().filter(|(text, ..)| text.is_some()) {
            match reach.ok_or_else(|| self.unobserved(what))? {
                Reach::Model => answer.context = text,
                Reach::User => answer.system_message = text,
                Reach::Nobody => {}
            }
        }
        Ok(())
    }

    fn block_on_failure(
        &self,
        answer: &mut Answer,
        mistakes: &mut Vec<Mistake>,
    ) -> Result<(), NotRunnable> {
        let exits_badly = matches!(self.reply.ending, Ok(Ending::Exited(1 | 3..)));
        let has_failed = mistakes.iter().any(Mistake::is_failure) || exits_badly;
        if !self.handler.blocks_on_failure() || !has_failed || answer.refuses() {
            return Ok(());
        }
        let effect = events::row(self.event()).answers.failure;
        if effect.ok_or_else(|| self.unobserved("`onFailure: block`"))? == Effect::Lost {
            mistakes.push(Mistake::Ignored("`onFailure: block`", self.event()));
            return Ok(());
        }
        let reason = format!("{FAILED}\n{}", self.reply.stderr.trim()).trim_end().to_owned();
        *answer = match effect {
            Some(Effect::Denies) => {
                Answer { permission: Some((Permission::Deny, reason)), ..Answer::default() }
            }
            _ => Answer { block: Some(reason), ..Answer::default() },
        };
        // It was meant to block when it fails, but not to be unable to start.
        let never_ran = matches!(self.reply.ending, Ok(Ending::Exited(126 | 127)))
            || (self.reply.ending.is_err() && self.handler.kind() == "command");
        mistakes.retain(|mistake| !mistake.is_failure());
        mistakes.extend(never_ran.then_some(Mistake::MissingScript));
        Ok(())
    }

    fn noise(&self, answer: &Answer) -> Option<&'static str> {
        let blocks = answer.block.is_some()
            || answer
                .permission
                .as_ref()
                .is_some_and(|(permission, _)| *permission != Permission::Allow);
        match self.reply.ending {
            Ok(Ending::Exited(1..)) => Some("an exit code other than 0"),
            _ if answer.system_message.is_some() => {
                Some("a `systemMessage`, as a guard does that could not run")
            }
            _ if !blocks && !self.reply.stdout.is_empty() => Some("output"),
            _ => None,
        }
    }

    /// What a hook said elsewhere, when it refuses something and the place for its reason is empty.
    fn lost_reason(&self, answer: &Answer) -> Option<String> {
        let refusal = answer
            .permission
            .as_ref()
            .filter(|(ruling, _)| matches!(ruling, Permission::Deny | Permission::Ask));
        let mut reasons = refusal
            .map(|(_, reason)| reason)
            .into_iter()
            .chain(&answer.block)
            .chain(&answer.halt)
            .peekable();
        reasons.peek()?;
        let is_ever_told =
            events::row(self.event()).answers.block.is_some_and(|effect| effect != Effect::Refuses);
        if !is_ever_told || reasons.any(|reason| !reason.trim().is_empty()) {
            return None;
        }
        let plain = Some(self.reply.stdout.trim()).filter(|text| !text.starts_with('{'));
        let places = [
            answer.aside.as_ref().map(|(key, text)| (format!("under `{key}`"), text.as_str())),
            plain.map(|text| ("on stdout".to_owned(), text)),
            Some(("on stderr".to_owned(), self.reply.stderr.trim())),
        ];
        let (place, text) = places.into_iter().flatten().find(|(_, text)| !text.is_empty())?;
        Some(format!("it gives the agent no reason, and {} {place} reaches nobody", quoted(text)))
    }
}

/// Whether stderr is a shell or an interpreter saying that it has no script to run.
fn is_interpreters_complaint(stderr: &str) -> bool {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\S*(?:[Pp]ython[0-9.]*: can't open file|sh: 0: (?:cannot|Can't) open|awk: .*(?:cannot|can't) open)|^Can't open perl script").expect("the pattern is valid")
    });
    COMPLAINT.is_match(stderr)
}
