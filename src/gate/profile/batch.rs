//! What a profile says of running its tool on several files at once.

use regex::Regex;

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Text, texts};
use crate::gate::pattern;
use crate::gate::spec::profile::{
    ConfigLookup, {self as spec},
};

const FEWEST_ROWS: usize = 2;
const USUAL_SAMPLE: usize = 6;
const USUAL_ROWS: usize = 200;
const MOST_ROWS: usize = 1000;

#[derive(Debug)]
pub struct Batching {
    pub config: ConfigLookup,
    run_wide: Option<Regex>,
    config_files: Vec<String>,
    alone: Option<Regex>,
    args: Option<Regex>,
    paths: Option<Regex>,
    pub root: Option<RootMarker>,
    pub ignore: Option<Regex>,
    pub passage: Option<Regex>,
    /// Each row holds a thread and a workspace while its batch lasts.
    pub most_rows: usize,
    /// How many rows of a full batch also run alone.
    full_sample: usize,
}

/// A file by which the tool knows where a project starts.
#[derive(Debug)]
pub struct RootMarker {
    pub file: String,
    pub text: String,
    pattern: Option<Regex>,
}

impl Batching {
    pub(super) fn compile(
        spec: &spec::Batch,
        config_files: &[Text],
        problems: &mut Diagnostics,
    ) -> Self {
        let [run_wide, alone, paths, args, ignore, passage] =
            [&spec.run_wide, &spec.alone, &spec.paths, &spec.args, &spec.ignore, &spec.passage]
                .map(|text| pattern(text.as_ref()?, problems));
        let config_files = texts(spec.files.as_deref().unwrap_or(config_files));
        let root = spec.root.as_ref().map(|root| {
            if matches!(root.file.as_str(), "" | "." | "..") || root.file.contains('/') {
                problems.error(
                    &root.file,
                    "this is no file's name",
                    "write a name without a folder",
                );
            }
            RootMarker {
                file: root.file.value.clone(),
                text: root.text.value.clone(),
                pattern: root.pattern.as_ref().and_then(|text| pattern(text, problems)),
            }
        });
        let mut rows = |written: &Option<Spanned<usize>>, usual| {
            if let Some(odd) =
                written.as_ref().filter(|rows| !(FEWEST_ROWS..=MOST_ROWS).contains(&rows.value))
            {
                problems.error(
                    odd,
                    format!("this is from {FEWEST_ROWS} to {MOST_ROWS} rows"),
                    "write a number in that range",
                );
            }
            written.as_ref().map_or(usual, |rows| rows.value)
        };
        let (most_rows, full_sample) =
            (rows(&spec.rows, USUAL_ROWS), rows(&spec.sample, USUAL_SAMPLE));
        Self {
            passage,
            full_sample,
            most_rows,
            config: spec.config,
            config_files,
            run_wide,
            alone,
            paths,
            args,
            root,
            ignore,
        }
    }

    /// How many of so many green rows also run alone, if they are of so many kinds.
    pub fn sample_size(&self, rows: usize, kinds: usize) -> usize {
        kinds.clamp(
            FEWEST_ROWS,
            FEWEST_ROWS + rows * (self.full_sample - FEWEST_ROWS) / self.most_rows,
        )
    }

    /// Whether config files with these texts mean the same in the folder above the project.
    pub fn can_share(&self, mut texts: impl Iterator<Item = impl AsRef<str>>) -> bool {
        self.config == ConfigLookup::EachRun
            || self
                .paths
                .as_ref()
                .is_some_and(|paths| texts.all(|text| !paths.is_match(text.as_ref())))
    }

    /// Whether a config with this text works from the folder of the file, wherever the tool starts.
    pub fn is_local(&self, text: &str) -> bool {
        self.config == ConfigLookup::EachFile
            && self.run_wide.as_ref().is_none_or(|wide| !wide.is_match(text))
    }

    pub fn admits_config(&self, path: &str, text: &str) -> bool {
        let needed = self
            .root
            .as_ref()
            .filter(|root| root.file == path)
            .and_then(|root| root.pattern.as_ref());
        self.config_files.iter().any(|config| config == path)
            && needed.is_none_or(|needed| needed.is_match(text))
            && self.alone.as_ref().is_none_or(|alone| !alone.is_match(text))
    }

    pub fn admits_arg(&self, arg: &str) -> bool {
        let found = self.args.as_ref().and_then(|args| args.find(arg));
        found.is_some_and(|found| found.len() == arg.len())
    }
}
