//! The guard that keeps a result from being written over something that the command reads.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use regex::bytes::regex;

use super::{Failure, console};
use crate::base::diagnostic::{Diagnostic, tidy};
use crate::case::source;
use crate::case::source::FoundCase;
use crate::case::spec::{CASE_FILE, SUITE_FILE};

/// So much of a file tells whether we wrote it.
const HEAD_BYTES: u64 = 1024;

/// Refuses `outputs` of which one is an input, or a file in a folder among `inputs` or in a case.
/// An earlier result in such a folder may be replaced.
pub fn refuse<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    let refusal = |output: &Path, why: String| {
        let problem =
            Diagnostic::new(format!("the report would overwrite {}, {why}", output.display()));
        Err(problem.help("the flag takes the file to write: name another").into())
    };
    let mut taken = HashSet::new();
    for output in
        outputs.into_iter().filter(|path| path.metadata().map_or(true, |file| file.is_file()))
    {
        let real = output
            .canonicalize()
            .or_else(|_| std::path::absolute(output))
            .map_or_else(|_| output.clone(), |path| tidy(&path));
        if [CASE_FILE, SUITE_FILE].iter().any(|name| real.ends_with(name)) {
            return refusal(output, "which is the name of a case's or a suite's own file".into());
        }
        if let Some(input) = input_holding(&real, inputs) {
            let place = if input.is_dir() {
                format!(" as a part of {}", tidy(input).display())
            } else {
                String::new()
            };
            return refusal(output, format!("which is read{place}"));
        }
        if !taken.insert(real) {
            return refusal(output, "to which another report goes too".into());
        }
    }
    Ok(())
}

/// Whether the file starts as one of our reports does.
fn is_earlier_result(path: &Path) -> bool {
    let start = regex!(
        r#"^(\{\s*("schema": "gateproof\.|"queries": \d+,\s*"owners_without_query")|## (Gate conformance|Sweep\n)|<\?xml.*\s*<testsuites name="gateproof"|<!DOCTYPE html>(?s-u:.*)<title>Gate conformance)"#
    );
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok()
        && start.is_match(&head)
}

fn input_holding<'a>(output: &'a Path, inputs: &'a [PathBuf]) -> Option<&'a Path> {
    // A file can have other names, in another letter case or behind a link.
    let identity = |path: &Path| tidy(path).metadata().ok().map(|file| (file.dev(), file.ino()));
    let is_dispensable = output.metadata().ok()?.len() == 0 || is_earlier_result(output);
    let levels = if is_dispensable { 1 } else { usize::MAX };
    let mut holders = output.ancestors().take(levels);
    let identities = Vec::from_iter(holders.clone().filter_map(identity));
    let named =
        inputs.iter().find(|input| identity(input).is_some_and(|own| identities.contains(&own)));
    named.map(PathBuf::as_path).or_else(|| holders.find(|folder| folder.join(CASE_FILE).is_file()))
}

/// What `cases` depend on, outside their own folders.
pub fn inputs_of(cases: &[FoundCase]) -> Vec<PathBuf> {
    source::suites(cases).iter().flat_map(|suite| suite.inputs()).collect()
}

/// Empties the earlier results among `outputs`, lest they be taken for this command's if it ends early.
pub fn forget_earlier<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    spared: &[PathBuf],
) -> Result<(), Failure> {
    let spared = Vec::from_iter(spared.iter().flat_map(|path| path.canonicalize()));
    let is_stale = |path: &&PathBuf| {
        !path.starts_with("/dev")
            && is_earlier_result(path)
            && path.canonicalize().is_ok_and(|real| !spared.contains(&real))
    };
    outputs.into_iter().filter(is_stale).try_for_each(|path| console::write_file(path, ""))
}
