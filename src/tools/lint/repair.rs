//! The repairs that cannot change what a working plugin does.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::fs::Permissions;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Finding;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::yaml::Document;
use crate::workspace::{Variation, write_atomically};

#[derive(Debug, PartialEq)]
pub enum Repair {
    Replace(Span, String),
    MakeExecutable(PathBuf),
}

/// What stands around a name in a matcher, as it is written in JSON.
const SEPARATORS: [char; 4] = ['"', '|', ',', ' '];

impl Repair {
    /// Only for the plugin's own script with a `#!` line. Any other would be run by the shell, whose
    /// syntax error exits 2 and so blocks.
    pub(super) fn make_executable(script: PathBuf, root: &Path) -> Option<Self> {
        let mut start = [0; 4];
        fs::File::open(&script).ok()?.read_exact(&mut start).ok()?;
        let is_own = script.canonicalize().ok()?.starts_with(root.canonicalize().ok()?);
        (is_own && (start.starts_with(b"#!") || start == *b"\x7fELF"))
            .then_some(Self::MakeExecutable(script))
    }

    /// Replaces a whole word inside the JSON string at `span`.
    pub(super) fn replace_word(span: &Span, old: &str, new: &str) -> Option<Self> {
        let text = span.text();
        let is_whole = |at: usize| {
            text[..at].ends_with(SEPARATORS) && text[at + old.len()..].starts_with(SEPARATORS)
        };
        let start = span.range().start
            + text.match_indices(old).map(|(at, _)| at).find(|&at| is_whole(at))?;
        Some(Self::Replace(span.source().span(start..start + old.len()), new.to_owned()))
    }

    /// Puts quotes around the variable at `offset` of `script`, and the plain path after it. `span`
    /// is the JSON string that holds the script.
    pub(super) fn quote_variable(
        span: &Span,
        script: &str,
        name: &str,
        offset: usize,
    ) -> Option<Self> {
        let text = span.text();
        // An escape inside the name would make us count the mentions wrongly.
        if text.matches(name).count() != script.matches(name).count() {
            return None;
        }
        let (at, _) = text.match_indices(name).nth(script[..offset].matches(name).count())?;
        let after = &text[at + name.len()..];
        let (start, closer) = if text[..at].ends_with("${") {
            (at - 2, after.strip_prefix('}').map(|_| 1)?)
        } else {
            (text[..at].strip_suffix('$')?.len(), 0)
        };
        let end = at
            + name.len()
            + closer
            + after[closer..].find(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))?;
        let offset = span.range().start;
        Some(Self::Replace(
            span.source().span(offset + start..offset + end),
            format!("\\\"{}\\\"", text.get(start..end)?),
        ))
    }
}

/// Makes the findings' repairs, and says how many.
pub fn repair(findings: &[Finding]) -> Result<usize, Diagnostic> {
    let failed = |path: &Path, why: &dyn Display| Diagnostic::cannot("repair", path, why);
    let repairs: Vec<_> = findings.iter().filter_map(|finding| finding.repair.as_ref()).collect();
    let mut by_file: BTreeMap<&Path, Vec<(&Span, &String)>> = BTreeMap::new();
    for repair in &repairs {
        match repair {
            Repair::Replace(span, text) => {
                by_file.entry(span.source().path()).or_default().push((span, text))
            }
            Repair::MakeExecutable(path) => {
                let chmod = |file: fs::Metadata| {
                    fs::set_permissions(
                        path,
                        Permissions::from_mode(
                            Variation::Executable.mode(file.permissions().mode()),
                        ),
                    )
                };
                path.metadata().and_then(chmod).map_err(|error| failed(path, &error))?;
            }
        }
    }
    for (path, replacements) in by_file {
        let bytes = fs::read(path).map_err(|error| failed(path, &error))?;
        let document = Document::open(replacements[0].0.source(), &bytes)
            .ok_or_else(|| failed(path, &"it has changed meanwhile"))?;
        let repaired = document.with_json_splices(
            replacements.iter().map(|(span, text)| (span.range(), (*text).clone())).collect(),
        );
        write_atomically(
            path,
            &repaired.ok_or_else(|| failed(path, &"the result would not be JSON"))?,
        )
        .map_err(|error| failed(path, &error))?;
    }
    Ok(repairs.len())
}
