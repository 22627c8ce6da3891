//! Reads from a trial which laws the gate broke, or why the file says nothing about that.

use regex::regex;
use serde::Serialize;

use crate::base::diagnostic::{Diagnostic, clip, quoted};
use crate::base::yaml::decode_lossy;
use crate::case::Case;
use crate::checks::laws::{contained, reads};
use crate::checks::{
    Action, Assertion, Block, BlockId, Claim, Doubt, DoubtKind, Key, Mismatch, Observation,
};
use crate::engine::{Place, Raised, Stop, Trial};
use crate::gate::profile::SignPattern;
use crate::gate::{Fault, Field};
use crate::workspace::{Ending, RelPath, Variation};

const MOST_PRINTED: usize = 2000;

/// What two files must have in common to show the same fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub law: Key,
    /// The rule that was added, or the crash without what differs from file to file.
    pub cause: String,
    pub variation: Option<Variation>,
}

#[derive(Clone, Debug)]
pub struct Broken {
    pub breach: Breach,
    pub block: BlockId,
    pub message: String,
    /// For a crash, some of what the gate printed or how it ended.
    pub sign: Option<String>,
    /// For a crash, the start of all that it printed.
    pub printed: String,
    pub is_timeout: bool,
}

#[derive(Clone, Serialize)]
pub struct Remark {
    pub subject: String,
    pub why: String,
}

/// Why a file is not clean, though no law was broken on it.
#[derive(derive_more::Display)]
pub enum Skipped {
    #[display("it does not parse")]
    Unparsed,
    #[display("the gate ignored it")]
    Ignored,
    Refused(String),
}

#[derive(Default)]
pub struct Reading {
    pub broken: Vec<Broken>,
    pub skipped: Option<Skipped>,
    /// Why a law could not be tried.
    pub untried: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// The rule and line of each finding, if a law was broken.
    pub findings: Vec<(String, Option<usize>)>,
}

/// The file that a check or a fix is about.
pub fn subject(block: &Block) -> Option<&RelPath> {
    match &block.action {
        Action::Check(call) => Some(&call.path),
        Action::Fix(call, _) => Some(&call.path),
        _ => None,
    }
}

/// It is `None` after an interrupt, and an error if no file would fare better.
pub fn read(case: &Case, trial: &Trial) -> Result<Option<Reading>, Diagnostic> {
    let mut reading = Reading::default();
    let variation = trial.conditions.variation;
    for (block, observed) in
        case.blocks().zip(&trial.blocks).filter(|(block, _)| subject(block).is_some())
    {
        if is_unparsed(&observed.seen) {
            reading.skipped.get_or_insert(Skipped::Unparsed);
        }
        for verdict in &observed.verdicts {
            let Some((assertion, mismatch)) =
                block.assertion(verdict.id).zip(verdict.mismatch.as_ref())
            else {
                continue;
            };
            let (law, message) = (assertion.key, mismatch.explain().message);
            match mismatch {
                Mismatch::Untried(_) | Mismatch::Unobserved(_) => {
                    reading.untried.push(format!("`{law}`: {message}"))
                }
                _ if law == reads::SWITCH.key => {
                    reading.skipped.get_or_insert(Skipped::Ignored);
                }
                _ => {
                    let breach =
                        Breach { law, cause: added_rule(assertion, &observed.seen), variation };
                    reading.broken.push(Broken {
                        breach,
                        block: block.id,
                        message,
                        sign: None,
                        printed: String::new(),
                        is_timeout: false,
                    });
                }
            }
        }
    }
    reading.add_doubts(case, trial)?;
    if let Some(stop) = &trial.stop {
        if matches!(*stop.fault, Fault::Interrupted) {
            return Ok(None);
        }
        reading.add_stop(case, trial, stop)?;
    }
    if !reading.broken.is_empty() {
        let checked = trial.blocks.iter().find_map(|block| block.seen.findings.as_ref());
        let findings = checked.iter().flat_map(|findings| &findings.list);
        reading.findings = findings
            .filter_map(|it| Some((it.text(Field::Rule)?.to_owned(), it.number(Field::Line))))
            .collect();
    }
    Ok(Some(reading))
}

fn is_unparsed(seen: &Observation) -> bool {
    seen.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Unparsed)
        || seen.tallies.as_ref().is_some_and(|tallies| !tallies.had_parsed)
}

fn added_rule(assertion: &Assertion, seen: &Observation) -> String {
    let (Claim::Law(law), Some(tallies)) = (&assertion.claim, &seen.tallies) else {
        return String::new();
    };
    law.rules().iter().find(|rule| tallies.has_risen(rule)).cloned().unwrap_or_default()
}

/// Whether the check offered a deletion on each line that has text, as for a lone unused import.
fn is_all_to_be_deleted(case: &Case, trial: &Trial) -> bool {
    let checked = trial.blocks.iter().find_map(|block| block.seen.findings.as_ref());
    let deletions = checked
        .iter()
        .flat_map(|findings| &findings.list)
        .filter(|finding| finding.text(Field::Replacement) == Some(""));
    let lines = Vec::from_iter(deletions.filter_map(|finding| {
        let first = finding.number(Field::Line)?;
        Some(first..=finding.number(Field::EndLine).unwrap_or(first))
    }));
    let is_covered = |(number, line): (usize, &str)| {
        line.trim().is_empty() || lines.iter().any(|range| range.contains(&number))
    };
    let source = case.blocks().find_map(subject).and_then(|path| case.setup.bytes_of(path));
    !lines.is_empty()
        && source.is_some_and(|source| (1..).zip(decode_lossy(&source).lines()).all(is_covered))
}

impl Reading {
    /// A doubt that would turn a case red is a fault, unless it only says that the file was not judged.
    fn add_doubts(&mut self, case: &Case, trial: &Trial) -> Result<(), Diagnostic> {
        for Raised { block, doubt, variation, is_red } in &trial.doubts {
            match doubt.kind {
                DoubtKind::UnknownRule => {
                    return Err(Diagnostic::new(&doubt.message)
                        .help("correct the name under `sweep.adds_none`"));
                }
                DoubtKind::Unparsed | DoubtKind::Unread | DoubtKind::NestedCase => {}
                DoubtKind::Emptied if is_all_to_be_deleted(case, trial) => {
                    self.doubts.push(doubt.clone())
                }
                kind if *is_red => {
                    let breach = Breach {
                        law: Key(kind.name()),
                        cause: String::new(),
                        variation: *variation,
                    };
                    self.broken.push(Broken {
                        breach,
                        block: *block,
                        message: doubt.message.clone(),
                        sign: None,
                        printed: String::new(),
                        is_timeout: false,
                    });
                }
                _ => self.doubts.push(doubt.clone()),
            }
        }
        Ok(())
    }

    fn add_stop(&mut self, case: &Case, trial: &Trial, stop: &Stop) -> Result<(), Diagnostic> {
        let block = case.blocks().find(|block| stop.place == Place::Block(block.id));
        let (block, path) = block
            .and_then(|block| Some((block.id, subject(block)?)))
            .ok_or_else(|| stop.diagnostic())?;
        let variation = trial.conditions.variation;
        if let Fault::Uncontained { .. } = *stop.fault {
            let breach = Breach { law: contained::SWITCH.key, cause: String::new(), variation };
            self.broken.push(Broken {
                breach,
                block,
                message: stop.fault.to_string(),
                sign: None,
                printed: String::new(),
                is_timeout: false,
            });
            return Ok(());
        }
        let last = trial.commands[stop.commands.clone()].last();
        let printed = last
            .map(|command| format!("{}\n{}", command.stderr, command.stdout))
            .unwrap_or_default();
        let ending = last.map(|command| command.ending.to_string());
        let first_line =
            printed.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        let is_skipped = self.skipped.is_some();
        let mut skip = |why| {
            self.skipped = Some(why);
            Ok(())
        };
        let mut cause = None;
        let (said, sign) = match &*stop.fault {
            Fault::Crashed(crash) if crash.is_unstarted => return Err(stop.diagnostic()),
            Fault::Crashed(crash) => {
                match crash.line.as_deref().and_then(|line| end_of_stack(&printed, line)) {
                    Some((frame, error)) => {
                        let kind = error.split(':').next().unwrap_or(error);
                        cause = Some(format!("{kind} at {frame}"));
                        (format!("{}, {}", crash.called, quoted(error)), Some(kind.to_owned()))
                    }
                    None => {
                        (crash.to_string(), crash.line.as_deref().map(str::to_owned).or(ending))
                    }
                }
            }

            Fault::Ended(_) => (stop.fault.to_string(), ending),
            // What a gate does with a file that it could not read says nothing more.
            _ if is_skipped => return Ok(()),
            Fault::Ignored(_) => return skip(Skipped::Ignored),
            Fault::Unparsed(_) => return skip(Skipped::Unparsed),
            Fault::DidNotRun(_)
            | Fault::AmbiguousExit(_)
            | Fault::Mislaid { .. }
            | Fault::Snapshot(_)
            | Fault::File(_) => {
                return skip(Skipped::Refused(stop.fault.to_string()));
            }
            Fault::Exit { .. }
                if trial.blocks.is_empty()
                    && let Some(line) = refusal(case, &printed) =>
            {
                return skip(Skipped::Refused(format!("the gate says: {}", clip(line, 200))));
            }
            Fault::Exit { code, .. } => {
                let said =
                    cause.insert(format!("the command exited {code}: {}", clip(first_line, 200)));
                (said.trim_end_matches([':', ' ']).to_owned(), ending)
            }
            fault if fault.is_breakdown() => (fault.to_string(), ending),
            _ => return Err(stop.diagnostic()),
        };
        let breach = Breach {
            law: CRASH,
            cause: without_particulars(cause.as_ref().unwrap_or(&said), path),
            variation,
        };
        self.broken.push(Broken {
            breach,
            block,
            message: said,
            sign: sign.map(|sign| lasting_part(&sign, path)),
            printed: clip(printed.trim(), MOST_PRINTED).into_owned(),
            is_timeout: matches!(*stop.fault, Fault::Ended(Ending::TimedOut(_))),
        });
        Ok(())
    }
}

/// For a stack that is printed from the outside in, under `heading`: its last frame, and the error.
fn end_of_stack<'a>(printed: &'a str, heading: &str) -> Option<(&'a str, &'a str)> {
    let (_, stack) = printed.rsplit_once(heading).filter(|_| heading.ends_with(':'))?;
    let mut lines = stack.lines().skip(1);
    let frames = lines.clone().take_while(|line| line.starts_with(' '));
    let frame = frames.filter(|line| !line.starts_with("    ")).last()?;
    Some((frame.trim(), lines.find(|line| !line.starts_with(' '))?))
}

/// The line with one of the profile's signs that the gate did not run.
fn refusal<'p>(case: &Case, printed: &'p str) -> Option<&'p str> {
    let profile = case.suite.profile.iter();
    let of_check =
        profile.clone().flat_map(|profile| &profile.check).flat_map(|check| &check.report.errors);
    let of_fix = profile.flat_map(|profile| &profile.fix).flat_map(|fix| &fix.errors);
    let found = of_check.chain(of_fix).find_map(|sign| match &sign.pattern {
        SignPattern::Output(pattern) => pattern.find(printed),
        _ => None,
    })?;
    printed[printed[..found.start()].rfind('\n').map_or(0, |end| end + 1)..].lines().next()
}

/// A number after a colon stays, unless it is a place in the file: it is the line of the gate's own source.
fn without_particulars(said: &str, path: &RelPath) -> String {
    let particular = regex!(r"(<FILE>)[:\d]*|(\.\w+:\d+)|`[^`]*`|'[^']*'|\b\d+\b");
    particular.replace_all(&said.replace(&path.to_string(), "<FILE>"), "$1$2").into_owned()
}

/// The longest stretch of `sign` that has no number and does not name the file, for an xfail to look for.
fn lasting_part(sign: &str, path: &RelPath) -> String {
    let path = path.to_string();
    let parts = sign
        .split(&path)
        .flat_map(|part| part.split(|letter: char| letter.is_ascii_digit() || letter == '…'));
    let longest = parts.map(str::trim).max_by_key(|part| part.len()).filter(|part| part.len() > 8);
    longest.unwrap_or(sign).to_owned()
}

/// What a crash or a timeout is called among the laws.
pub const CRASH: Key = Key("crash");
