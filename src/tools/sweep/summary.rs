//! What a sweep found. This is its JSON report.

use serde::Serialize;

use super::breach::{Breach, Remark};
use super::seed::Seed;
use super::shrink::{Rules, Shrunk};
use super::{File, Plan};
use crate::base::diagnostic::Diagnostic;

use crate::workspace::{Interrupt, Variation};

const LEAST_JUDGED_ONE_IN: usize = 4;

#[derive(Default, Serialize)]
pub struct Summary {
    schema: &'static str,
    /// How many were swept.
    pub files: usize,
    /// Those on which every law was tried, and held.
    pub clean: usize,
    pub empty: usize,
    /// Those of `unchecked` that were never put to the gate.
    #[serde(skip)]
    pub(super) left_out: usize,
    /// Whether some are cases that do not compile.
    #[serde(skip)]
    pub has_invalid_cases: bool,
    pub unparsed: Vec<String>,
    pub ignored: Vec<String>,
    /// Files that the gate refused, or on which a law could not be tried.
    pub unchecked: Vec<Remark>,
    pub laws: Vec<&'static str>,
    /// Laws that were not tried on any file.
    pub unjudged: Vec<Remark>,
    /// The first of each kind.
    pub doubts: Vec<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variants: Option<Variants>,
    pub faults: Vec<Fault>,
    /// By rule, against the older build. Those with findings that came or went are first.
    pub changes: Vec<Changes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Interrupt>,
}

/// How many variants were grown from the files.
#[derive(Default, Serialize)]
pub struct Variants {
    pub possible: usize,
    pub tried: usize,
    /// Those of `tried` that do not parse, or that the gate refused.
    pub invalid: usize,
    /// The seeds of which none was made.
    pub idle_seeds: usize,
}

/// How a fault's input came about.
#[derive(Serialize)]
pub struct Grown {
    /// The text that was edited.
    pub seed: String,
    pub edit: String,
    /// What the edit made of it, before that was shrunk.
    pub variant: String,
    /// Lines of shell that show the fault in an empty folder.
    pub command: String,
}

/// One bug, and the files that show it.
#[derive(Serialize)]
pub struct Fault {
    pub law: &'static str,
    pub files: Vec<String>,
    /// The smallest text that was seen to show it.
    pub shrunk: String,
    /// What the fix makes of that, if it changes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<String>,
    /// Whether shrinking came to its end within its limits.
    pub finished: bool,
    /// The file that it was cut from.
    pub from: String,
    pub message: String,
    pub rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variation: Option<Variation>,
    /// The case that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    /// Whether it was grown, and had been saved before.
    #[serde(rename = "known", skip_serializing_if = "std::ops::Not::not")]
    pub is_known: bool,
    #[serde(flatten)]
    pub grown: Option<Grown>,
    #[serde(skip)]
    pub(super) sample: Sample,
}

/// What is needed to make a case of a fault.
pub(super) enum Sample {
    File(FileSample),
    Variant { seed: Box<Seed>, breach: Breach },
}

pub(super) struct FileSample {
    pub file: File,
    pub text: Vec<u8>,
    pub breach: Breach,
    pub is_selected: bool,
}

#[derive(Default, Serialize)]
pub struct Changes {
    pub rule: String,
    pub added: usize,
    pub removed: usize,
    pub reworded: usize,
    /// To another column of the same line.
    pub moved: usize,
    /// Those with another severity, extent, replacement or further field.
    pub altered: usize,
    pub examples: Vec<Example>,
}

/// A finding as the older build has it and as the newer does.
#[derive(Serialize)]
pub struct Example {
    pub file: String,
    pub line: Option<usize>,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Comparison {
    pub compared: usize,
    /// Files that only one of the builds got through.
    pub judged_by_one: Vec<Remark>,
    pub fixes_differ: Vec<String>,
    /// From the older build's fixed text to the newer's, for the first few of those.
    pub fix_diffs: Vec<String>,
}

impl Summary {
    /// A summary of nothing yet.
    pub fn new(plan: &Plan) -> Self {
        let (laws, unjudged) = (plan.laws.iter().map(|law| law.0).collect(), plan.unjudged.clone());
        Self { schema: "gateproof.sweep/v1", laws, unjudged, ..Self::default() }
    }

    /// Growing is meant to be run again and again, so there a fault that is saved is no failure.
    pub fn is_red(&self) -> bool {
        self.faults.iter().any(|fault| !fault.is_known)
    }

    /// Why a sweep that found no fault is no pass either.
    pub fn shortfall(&self) -> Option<Diagnostic> {
        let due = self.files - self.empty - self.left_out;
        let of_files =
            |why: String| {
                Some(Diagnostic::new(why).help(
                    "correct the files that could not be checked, or leave them out with --glob",
                ))
            };
        // A shard may rightly have no file.
        if self.is_red() || self.interrupted.is_some() || self.files == 0 {
            None
        } else if self.has_invalid_cases {
            Some(
                Diagnostic::new("some cases could not be read, so nothing was grown from them")
                    .help("`gateproof validate` shows why"),
            )
        } else if !self.faults.is_empty() {
            None
        } else if self.variants.as_ref().is_some_and(|variants| variants.tried == variants.invalid)
        {
            Some(
                Diagnostic::new("no variant was judged, so this shows nothing")
                    .help("use seeds that parse, and that have a finding to edit near"),
            )
        } else if self.clean == 0 {
            of_files("no file was judged by every law, so this sweep shows nothing".to_owned())
        } else if self.clean * LEAST_JUDGED_ONE_IN < due {
            of_files(format!(
                "only {} of {due} files were judged by every law, so this sweep shows next to nothing",
                self.clean
            ))
        } else if self.against.as_ref().is_some_and(|against| against.compared == 0) {
            of_files("no file got through both builds, so nothing was compared".to_owned())
        } else {
            None
        }
    }
}

impl Fault {
    pub(super) fn new(file: File, shrunk: Shrunk, files: Vec<String>) -> Self {
        let Shrunk { text, fixed, broken, rules, is_selected, is_finished } = shrunk;
        Self {
            law: broken.breach.law.0,
            files,
            shrunk: String::from_utf8_lossy(&text).into_owned(),
            finished: is_finished,
            from: file.name.clone(),
            message: broken.message,
            rules,
            variation: broken.breach.variation,
            saved: None,
            is_known: false,
            fixed,
            grown: None,
            sample: Sample::File(FileSample { file, text, breach: broken.breach, is_selected }),
        }
    }
}

impl Changes {
    pub fn restated(&self) -> usize {
        self.reworded + self.moved + self.altered
    }

    pub fn came_or_went(&self) -> usize {
        self.added + self.removed
    }
}
