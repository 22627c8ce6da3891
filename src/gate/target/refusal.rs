//! Finds the gate's own word that it did not run.

use regex::Regex;
use serde_json::Value;

use super::{Tolerance, record};
use crate::base::diagnostic::clip;
use crate::gate::Fault;
use crate::gate::profile::{ErrorSign, SignPattern};
use crate::workspace::{Ran, RelPath};

/// Fails on any of `signs`, save that it returns the gate's word that it ignores `path` if the
/// block expects that. Records are looked for only in a `document`.
pub fn heed(
    signs: &[ErrorSign],
    ran: &Ran,
    document: Option<&Value>,
    path: &RelPath,
    tolerance: Tolerance,
) -> Result<Option<String>, Fault> {
    let mut ignored = None;
    for sign in signs {
        let said = said_by(sign, ran, document, path).into_iter().next();
        match said {
            Some(said) if !sign.means_ignored => return Err(Fault::DidNotRun(said)),
            said => ignored = ignored.or(said),
        }
    }
    match ignored {
        Some(said) if !tolerance.expects_ignored => Err(Fault::Ignored(said)),
        ignored => Ok(ignored),
    }
}

/// All that the gate says of work that it could not do, sign by sign.
pub fn diagnostics(
    signs: &[ErrorSign],
    ran: &Ran,
    document: Option<&Value>,
    path: &RelPath,
) -> Vec<Vec<String>> {
    let said = signs
        .iter()
        .filter(|sign| !sign.means_ignored)
        .map(|sign| said_by(sign, ran, document, path));
    said.filter(|said| !said.is_empty()).collect()
}

fn said_by(sign: &ErrorSign, ran: &Ran, document: Option<&Value>, path: &RelPath) -> Vec<String> {
    match &sign.pattern {
        SignPattern::Output(pattern) => Vec::from_iter(line_with(pattern, ran, path)),
        SignPattern::Records(query, message) => {
            let records = document.into_iter().flat_map(|document| record::select(query, document));
            records
                .map(|record| {
                    message
                        .as_ref()
                        .and_then(|message| record.text(message))
                        .unwrap_or_else(|| record.sample())
                })
                .collect()
        }
    }
}

/// The first line of the output in which `pattern` matches. Its group `file` must name `path`.
pub fn line_with(pattern: &Regex, ran: &Ran, path: &RelPath) -> Option<String> {
    let is_the_path = |file: regex::Match<'_>| {
        RelPath::parse(file.as_str().trim_start_matches("<WORKSPACE>/"))
            .is_ok_and(|file| file == *path)
    };
    [&ran.output.stdout, &ran.output.stderr].into_iter().find_map(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        let found = pattern
            .captures_iter(&text)
            .find(|found| found.name("file").is_none_or(is_the_path))?;
        let line_start = text[..found.get_match().start()].rfind('\n').map_or(0, |at| at + 1);
        Some(clip(text[line_start..].lines().next().unwrap_or_default().trim(), 300).into_owned())
    })
}
