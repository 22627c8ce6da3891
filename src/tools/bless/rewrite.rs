//! New contents for one of the user's files.

use std::fs;
use std::path::PathBuf;

use super::reason::Reason;
use crate::base::diagnostic::Diagnostic;
use crate::base::yaml::decode_text;
use crate::checks::text_diff;
use crate::workspace::write_atomically;

pub struct Rewrite {
    pub path: PathBuf,
    /// Empty for a file that is new.
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
}

impl Rewrite {
    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|bytes| {
            decode_text(bytes).unwrap_or_else(|| format!("binary, {} bytes\n", bytes.len()).into())
        });
        let name = self.path.display().to_string();
        text_diff((&name, &old), (&name, &new))
    }

    /// Writes the file, unless someone else has since it was read.
    pub fn apply(&self) -> Result<(), Diagnostic> {
        let name = self.path.display();
        let write = || {
            write_atomically(&self.path, &self.new)
                .map_err(|error| Diagnostic::new(format!("cannot write {name}: {error}")))
        };
        match fs::read(&self.path) {
            // Two assertions may share one `after_file`.
            Ok(bytes) if bytes == self.new => Ok(()),
            Ok(bytes) if bytes == self.old => write(),
            Err(_) if self.old.is_empty() => write(),
            _ => Err(Diagnostic::new(format!(
                "not written: {name}: {}",
                Reason::ChangedMeanwhile.advice()
            ))),
        }
    }
}
