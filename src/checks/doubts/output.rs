//! Doubts about what a command printed besides its answer.

use crate::base::diagnostic::quoted;
use crate::checks::{Action, Block, Channel, Claim, Doubt, DoubtKind, TextTest};
use crate::gate::profile::ReportSource;
use crate::gate::{Crash, Oddity, Unreadable};
use crate::workspace::Stream;

pub fn of_oddity(oddity: &Oddity) -> Doubt {
    match oddity {
        Oddity::TextAfterJson(text) => {
            DoubtKind::ExtraOutput.because(format!("the JSON is followed by {text}"))
        }
        Oddity::FindingOutsideSection(text) => {
            DoubtKind::ExtraOutput.because(format!("a finding is outside the `section`: {text}"))
        }
        Oddity::FindingOn(stream, text) => DoubtKind::ExtraOutput
            .because(format!("{stream}, which the profile does not read, has a finding: {text}")),
        Oddity::OwnWarning(text) => {
            DoubtKind::ToolWarning.because(format!("the gate warns of its own run: {text}"))
        }
        Oddity::Unmapped(unreadable) => about_mapping(unreadable),
        Oddity::ColumnZero(span) => DoubtKind::Mapping.because(COLUMN_ZERO).at(span),
        Oddity::NearSeverity(word) => DoubtKind::SeverityCase.because(format!(
            "the severity `{word}` differs from `fails_on` only by case, so it never fails"
        )),
        Oddity::SaysMissing(line) => {
            DoubtKind::NotFound.because(format!("the gate says {line} on stderr, and goes on"))
        }
        Oddity::SaysMisused(line) | Oddity::SaysFailed(line) => {
            DoubtKind::CrashText.because(format!("the hook says {line} on stderr"))
        }
        Oddity::QuietCrash { called, line } => {
            DoubtKind::CrashText.because(format!("the gate exits 0, and prints {called}, {line}"))
        }
        Oddity::StackInProject { called, file } => DoubtKind::CrashText.because(format!(
            "the hook prints {called} of `{file}`, which may be a part of the hook"
        )),
    }
}

const COLUMN_ZERO: &str = "a finding's column is 0, which is read as no column; \
    write `positions: {columns_from_zero: true}`, or `false` if that is right";

pub(super) fn about_mapping(unreadable: &Unreadable) -> Doubt {
    DoubtKind::Mapping.because(&unreadable.message).at(&unreadable.profile)
}

/// A complaint on stderr is no doubt where the block already says what stderr holds.
pub fn of_symptom(block: &Block, oddity: &Oddity) -> Option<Doubt> {
    let is_asserted = |channel| {
        block.claims().any(|claim| match claim {
            Claim::Text(own, test) => *own == channel && !matches!(test, TextTest::Omits(_)),
            _ => false,
        })
    };
    let is_answered = match (oddity, &block.action) {
        (Oddity::SaysMissing(_), Action::Check(call))
            if matches!(call.of.report.source, ReportSource::Stream(Stream::Stderr)) =>
        {
            true
        }
        (Oddity::SaysMissing(_), _) => is_asserted(Channel::Stderr),
        // A hook that checks work passes its tools' errors on. A guard that fails gives its usual reason.
        (Oddity::SaysFailed(_), Action::Hook(firing)) => {
            is_asserted(Channel::Reason) && !firing.event.is_guard()
        }
        _ => false,
    };
    (!is_answered).then(|| of_oddity(oddity))
}

pub fn not_started(crash: &Crash) -> Doubt {
    DoubtKind::NotFound.because(format!("a program did not start: {crash}"))
}

/// `calls` are those for which a shim had no answer.
pub fn about_refusals(block: &Block, calls: &[String]) -> Option<Doubt> {
    let is_asserted = |call: &&String| {
        let program = call.split(' ').next();
        block
            .claims()
            .any(|claim| matches!(claim, Claim::Calls(shim, _) if Some(shim.as_str()) == program))
    };
    let call = calls.iter().find(|call| !is_asserted(call))?;
    Some(
        DoubtKind::RefusedCall
            .because(format!("the case's shim has no answer for {}", quoted(call))),
    )
}
