//! Holds a gate to its laws on files that nobody wrote a case for.

mod against;
mod breach;
pub mod calls;
mod corpus;
mod group;
pub mod grow;
mod plan;
mod save;
mod seed;
mod shrink;
mod summary;

use std::sync::Arc;

use against::{BuildDiff, BuildResult, BuildResults};
pub use breach::Remark;
use breach::{Reading, Skipped};
pub use corpus::{Corpus, File};
use group::Member;
pub use plan::Plan;
pub use save::{mark_known, save};
pub use seed::Seed;
pub use shrink::{Limits, shrink_case};
pub use summary::{Changes, Example, Fault, Summary, Variants};

use crate::base::diagnostic::Diagnostic;
use crate::case::Suite;
use crate::checks::DoubtKind;
use crate::engine::{CaseResult, Engine, Reruns};

/// Files are swept so many at a time, which bounds what is held of them.
const SLICE: usize = 1000;

pub struct Sweep<'a> {
    pub engine: &'a Engine,
    pub plan: &'a Plan,
    pub vary: bool,
    /// The same suite with an older build of its target.
    pub against: Option<&'a Arc<Suite>>,
    pub limits: Limits,
}

/// What a sweep has come to, for a progress bar.
pub enum Step<'a> {
    Swept(&'a str),
    Shrinking(&'a str),
    /// So many variants are due.
    Planned(usize),
    Working(&'a str),
}

/// What is kept of one file's run.
struct Swept {
    readings: Vec<Reading>,
    results_by_variation: BuildResults,
}

impl Sweep<'_> {
    pub fn run(
        &self,
        files: &[File],
        tell: &(impl Fn(Step<'_>) + Sync),
    ) -> Result<Summary, Vec<Diagnostic>> {
        let mut summary = Summary::new(self.plan);
        let (mut members, mut diff) = (Vec::new(), BuildDiff::default());
        let (mut files, mut empty) = (Vec::from_iter(files), Vec::new());
        empty.extend(files.extract_if(.., |file| file.size == 0));
        files.retain(|file| {
            let why = self.plan.obstacle(file).map(str::to_owned);
            summary
                .unchecked
                .extend(why.clone().map(|why| Remark { subject: file.name.clone(), why }));
            why.is_none()
        });
        summary.files = empty.len() + summary.unchecked.len();
        (summary.empty, summary.left_out) = (empty.len(), summary.unchecked.len());
        summary.unjudged.extend(
            files
                .first()
                .into_iter()
                .flat_map(|file| self.plan.rules_that_are_off(self.engine, file)),
        );
        for slice in files.chunks(SLICE) {
            let swept = self.sweep(slice, &self.plan.suite, tell)?;
            let older = self.against.map(|suite| self.sweep(slice, suite, tell)).transpose()?;
            let mut older = older.into_iter().flatten();
            for (file, swept) in slice.iter().zip(swept) {
                let old = older.next().flatten();
                let Some(Swept { readings, results_by_variation }) = swept else { continue };
                if let Some(old) = old {
                    diff.compare(&file.name, &old.results_by_variation, &results_by_variation);
                }
                members.extend(note(&mut summary, file, readings));
            }
        }
        group::require_a_cause_in_the_files(self, &members, files.len())
            .map_err(|problem| vec![problem])?;
        summary.faults = group::faults(self, members, tell);
        if self.against.is_some() {
            diff.conclude(&mut summary);
        }
        summary.interrupted = self.engine.interrupt();
        Ok(summary)
    }

    /// A result for each file, unless an interrupt came first.
    fn sweep(
        &self,
        files: &[&File],
        suite: &Arc<Suite>,
        tell: &(impl Fn(Step<'_>) + Sync),
    ) -> Result<Vec<Option<Swept>>, Vec<Diagnostic>> {
        let entries = Vec::from_iter(files.iter().map(|file| self.plan.entry(suite, file)));
        let reruns =
            Reruns { vary: self.vary, keeps_all: self.against.is_some(), ..Reruns::default() };
        let ended = self.engine.run_all(&entries, reruns, |index, result| {
            tell(Step::Swept(&files[index].name));
            let swept = result.map(|result| self.reduce(result));
            if matches!(swept, Some(Err(_))) {
                self.engine.start_no_more();
            }
            (index, swept)
        });
        let mut all: Vec<_> = files.iter().map(|_| None).collect();
        for (index, swept) in ended.map_err(|problem| vec![problem])? {
            all[index] = swept.transpose()?.flatten();
        }
        Ok(all)
    }

    fn reduce(&self, result: CaseResult) -> Result<Option<Swept>, Vec<Diagnostic>> {
        let results = result.results?;
        let mut swept = Swept { readings: Vec::new(), results_by_variation: BuildResults::new() };
        for (index, trial) in results.trials.iter().enumerate() {
            let reading = breach::read(&results.case, trial).map_err(|problem| vec![problem])?;
            let Some(reading) = reading else { return Ok(None) };
            if self.against.is_some() {
                swept.results_by_variation.push((
                    trial.conditions.variation,
                    BuildResult::of(&results.case, trial, &reading),
                ));
            }
            swept.readings.extend(results.rests_on(index).then_some(reading));
        }
        Ok(Some(swept))
    }
}

/// Counts the file, and returns its breaches. The first reading is of the file as it is, and the others of its variations.
fn note<'f>(summary: &mut Summary, file: &'f File, readings: Vec<Reading>) -> Vec<Member<'f>> {
    summary.files += 1;
    let mut members = Vec::new();
    let mut is_clean = true;
    for (index, reading) in readings.into_iter().enumerate() {
        let remark = |why: &str| Remark { subject: file.name.clone(), why: why.to_owned() };
        is_clean &=
            reading.broken.is_empty() && reading.skipped.is_none() && reading.untried.is_empty();
        match &reading.skipped {
            _ if !reading.broken.is_empty() => {}
            Some(_) if index > 0 => {
                summary.unchecked.push(remark("a variation of it was not judged"))
            }
            Some(Skipped::Unparsed) => summary.unparsed.push(file.name.clone()),
            Some(Skipped::Ignored) => summary.ignored.push(file.name.clone()),
            Some(Skipped::Refused(why)) => summary.unchecked.push(remark(why)),
            None => summary.unchecked.extend(reading.untried.first().map(|why| remark(why))),
        }
        for doubt in &reading.doubts {
            let subject = doubt.kind.to_string();
            if summary.doubts.iter().all(|known| known.subject != subject) {
                summary
                    .doubts
                    .push(Remark { subject, why: format!("{}: {}", file.name, doubt.message) });
            }
        }
        let findings = Arc::new(reading.findings);
        members.extend(reading.broken.into_iter().map(|broken| Member {
            file,
            broken,
            findings: Arc::clone(&findings),
            start: None,
        }));
    }
    summary.clean += usize::from(is_clean);
    members
}
