//! Reads back what the judge said in an earlier run, for a person to check. It starts no session.

use std::fs;
use std::path::Path;

use super::artifacts::{GRADES, TRANSCRIPT};
use super::grade::Grade;
use super::{Outcome, Recorded};
use crate::agents::claude_code::cli::Stream;

/// The judge's verdicts on one trial, beside what the agent said.
pub struct JudgedTrial {
    pub eval: String,
    /// Its place among the trials of its eval.
    pub number: usize,
    pub output: String,
    pub grades: Vec<Grade>,
}

impl JudgedTrial {
    pub fn all_of(outcomes: &[Outcome]) -> Vec<Self> {
        let of_eval = |outcome: &Outcome| {
            Vec::from_iter(outcome.completed.iter().map(|done| Self {
                eval: outcome.figures.name.clone(),
                number: done.number,
                output: done.output.clone(),
                grades: done.grades.clone(),
            }))
        };
        outcomes.iter().flat_map(of_eval).collect()
    }

    /// Those of `run` whose evals `is_wanted` takes by their names.
    pub fn all_in(run: &Recorded, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let files = walkdir::WalkDir::new(&run.folder).sort_by_file_name().into_iter();
        let trials = files.flatten().filter(|entry| entry.file_name() == GRADES);
        let read = trials.filter_map(|file| Self::read(file.path().parent()?, &run.folder));
        read.filter(|trial| is_wanted(&trial.eval)).collect()
    }

    fn read(folder: &Path, run: &Path) -> Option<Self> {
        Some(Self {
            eval: folder.parent()?.strip_prefix(run).ok()?.to_string_lossy().into_owned(),
            number: folder.file_name()?.to_str()?.strip_prefix("trial-")?.parse().ok()?,
            output: Stream::parse(fs::read_to_string(folder.join(TRANSCRIPT)).ok()?).output(),
            grades: serde_json::from_slice(&fs::read(folder.join(GRADES)).ok()?).ok()?,
        })
    }
}
