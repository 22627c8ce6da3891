//! A file of JSON lines that only grows.

use std::fs;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::diagnostic::{Diagnostic, count};
use crate::base::yaml::decode_lossy;

pub struct Journal<T> {
    path: PathBuf,
    /// Oldest first.
    pub runs: Vec<T>,
    /// Lines that were torn, or are of a newer format. They stay in the file.
    unreadable: usize,
    ends_in_mid_line: bool,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    pub(super) fn at(path: PathBuf) -> Self {
        let text = decode_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let runs: Vec<_> = lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let ends_in_mid_line = !text.is_empty() && !text.ends_with('\n');
        Self { path, unreadable: lines().count() - runs.len(), runs, ends_in_mid_line }
    }

    pub fn warning(&self) -> Option<String> {
        let (lines, file) = (count(self.unreadable, "line"), self.path.file_name()?.display());
        (self.unreadable > 0)
            .then(|| format!("{lines} of {file} cannot be read, and is passed over"))
    }

    pub fn append(&mut self, run: T) -> Result<(), Diagnostic> {
        let start = if self.ends_in_mid_line { "\n" } else { "" };
        let line = format!("{start}{}\n", serde_json::to_string(&run).unwrap_or_default());
        self.runs.push(run);
        let file = OpenOptions::new().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .map_err(|error| Diagnostic::cannot("add to", &self.path, error))
    }
}
