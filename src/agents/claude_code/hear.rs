//! What Claude Code takes one hook to have said, from its output and its exit code together.

use super::answer::{Answer, Stdout};
use super::decide::effect_of;
use super::events::{Consequence, OwnAnswer, Reach};
use super::mistake::Mistake;
use super::plugin::Handler;
use super::tool::lacking_keys;
use super::{answer, events};
use crate::agents::NotRunnable;
use crate::agents::hooks::{
    Effect, Event, HandlerKind, Origin, Permission, Reply, Verdict, says_missing,
};
use crate::workspace::Ending;

/// How Claude Code's reason starts when a hook blocks by failing.
const FAILED: &str = "failed; blocking because onFailure is \"block\"";

pub struct AnswerReader<'a> {
    pub handler: &'a Handler,
    pub reply: &'a Reply,
    pub tool: Option<&'a str>,
    /// What a model replies to a hook that asks it.
    pub verdict: Option<&'a Verdict>,
}

impl AnswerReader<'_> {
    pub fn effect(&self) -> Result<Effect, NotRunnable> {
        let (mut mistakes, mut fails_closed) = (Vec::new(), false);
        let (mut answer, has_failed) = match (&self.handler.kind, self.verdict) {
            (HandlerKind::Prompt(_), Some(verdict)) => (self.of_verdict(verdict)?, false),
            _ => self.of_reply(&mut mistakes),
        };
        let must_block = has_failed && self.handler.blocks_on_failure();
        if self.handler.is_async {
            let decides =
                answer.block.is_some() || answer.halt.is_some() || answer.permission.is_some();
            mistakes.extend((decides || must_block).then_some(Mistake::Async));
            answer = Answer::default();
        } else {
            self.keep_what_counts(&mut answer, &mut mistakes)?;
            fails_closed = must_block
                && !answer.refuses()
                && self.block_on_failure(&mut answer, &mut mistakes)?;
        }
        let lacking = self
            .tool
            .zip(answer.updated_input.as_ref())
            .map(|(tool, input)| lacking_keys(tool, input));
        mistakes.extend(lacking.filter(|keys| !keys.is_empty()).map(Mistake::PartialInput));
        let unsteady = (self.handler.has_flag("asyncRewake") && answer.refuses() && self.event().is_guard()).then_some(
            "with `asyncRewake` it denies only under `claude -p`; in a lasting session the call goes ahead",
        );
        let lacks_reason = self
            .lacks_reason(&answer)
            .then_some("put it beside the decision, or on stderr with exit 2");
        let flaws = mistakes.iter().map(Mistake::to_string).collect();
        Ok(Effect {
            flaws,
            fails_closed,
            lacks_reason,
            unsteady,
            ..effect_of(self.event(), answer)
        })
    }

    fn event(&self) -> Event {
        self.handler.event
    }

    fn unobserved(&self, what: &str) -> NotRunnable {
        self.handler.refusal(format!(
            "what {what} does on {} has not been observed in Claude Code",
            self.event()
        ))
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

    /// The answer, and whether Claude Code sees that the hook failed, which is what `onFailure` is about.
    fn of_reply(&self, mistakes: &mut Vec<Mistake>) -> (Answer, bool) {
        let (event, reply) = (self.event(), self.reply);
        let stdout = answer::read(event, reply.trimmed());
        let code = match &reply.ending {
            Ok(Ending::Exited(code)) => *code,
            // What it printed before it died still counts, as it does beside any other exit code.
            Ok(Ending::Signalled(_)) if matches!(&stdout, Stdout::Answer(answer) if answer.decides()) => {
                0
            }
            Ok(Ending::TimedOut(limit)) if event == Event::SESSION_END => {
                mistakes.push(Mistake::OutlivesSession(*limit));
                return (Answer::default(), false);
            }
            _ => return (Answer::default(), true),
        };
        let is_broken = matches!(stdout, Stdout::Broken);
        let mut answer = self.of_stdout(stdout, code, mistakes);
        let has_failed =
            code != 2 && (code != 0 || is_broken || mistakes.iter().any(Mistake::is_failure));
        let forgives_missing = event.is_stop()
            || (event == Event::UserPromptSubmit && self.handler.origin == Origin::Plugin);
        match code {
            2 if says_missing(reply) && forgives_missing => {
                mistakes.push(Mistake::TakenForMissingScript(event))
            }
            2 if event == Event::PERMISSION_REQUEST && answer.permission.is_some() => {}
            2 if !answer.refuses() => answer.block = Some(reply.stderr.trim().to_owned()),
            _ => {}
        }
        // Beside a block that works, a stray key has lost nothing.
        if !answer.refuses() {
            mistakes.append(&mut answer.misplaced);
        }
        (answer, has_failed)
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
            (Stdout::Text(_), 0) if self.handler.type_name() == "http" => {
                Some(Mistake::TextFromServer)
            }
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
        let mut effect = |part: &mut Option<String>,
                          known: Option<Consequence>,
                          what: &'static str| {
            let effect =
                part.as_ref().map(|_| known.ok_or_else(|| self.unobserved(what))).transpose()?;
            if effect == Some(Consequence::Lost) {
                *part = None;
                mistakes.push(Mistake::Ignored(what, event));
            }
            Ok(effect)
        };
        let of_block =
            effect(&mut answer.block, row.answers.block, "a block, by `decision` or by exit 2,")?;
        let of_halt = effect(&mut answer.halt, row.answers.halt, "`continue: false`")?;
        if of_block == Some(Consequence::Halts) {
            answer.halt = answer.halt.take().or_else(|| answer.block.clone());
        }
        if of_halt == Some(Consequence::TellsModel) {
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

    /// False if the event takes no notice of `onFailure`.
    fn block_on_failure(
        &self,
        answer: &mut Answer,
        mistakes: &mut Vec<Mistake>,
    ) -> Result<bool, NotRunnable> {
        let effect = events::row(self.event()).answers.failure;
        if effect.ok_or_else(|| self.unobserved("`onFailure: block`"))? == Consequence::Lost {
            mistakes.push(Mistake::Ignored("`onFailure: block`", self.event()));
            return Ok(false);
        }
        let reason = format!("{FAILED}\n{}", self.reply.stderr.trim()).trim_end().to_owned();
        *answer = match effect {
            Some(Consequence::Denies) => {
                Answer { permission: Some((Permission::Deny, reason)), ..Answer::default() }
            }
            _ => Answer { block: Some(reason), ..Answer::default() },
        };
        mistakes.retain(|mistake| !mistake.is_failure());
        Ok(true)
    }

    /// Whether it refuses something, and the place for its reason is empty.
    fn lacks_reason(&self, answer: &Answer) -> bool {
        let refusal = answer
            .permission
            .as_ref()
            .filter(|(ruling, _)| matches!(ruling, Permission::Deny | Permission::Ask));
        let reasons = Vec::from_iter(
            refusal.map(|(_, reason)| reason).into_iter().chain(&answer.block).chain(&answer.halt),
        );
        let is_ever_told = events::row(self.event())
            .answers
            .block
            .is_some_and(|effect| effect != Consequence::Refuses);
        is_ever_told && !reasons.is_empty() && reasons.iter().all(|reason| reason.trim().is_empty())
    }
}
