//! Gives a case's file other contents, wherever the case keeps them.

use std::fs;

use super::rewrite::Rewrite;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Document, NewValue, Revision};
use crate::case::source::FoundCase;
use crate::workspace::RelPath;

pub fn replace_fixture(entry: &FoundCase, path: &RelPath, new: Vec<u8>) -> Result<(), Diagnostic> {
    let rewrite = match entry.source.row() {
        Some(row)
            if row.source_path.as_ref() == Some(path) && !is_written_in_the_case(entry, path) =>
        {
            String::from_utf8(new).ok().and_then(|text| {
                let (source, file) = (row.keys.source(), entry.file());
                let old = fs::read(&file).ok()?;
                let revision = Revision {
                    value: row.keys.clone(),
                    key: Some("source"),
                    new: NewValue::Text(text),
                };
                let (_, new) = Document::open(source, &old)?.revised(&[&revision])?;
                Some(Rewrite { path: file, old, new })
            })
        }
        // A file beside a table is every row's, unless the row is named after it.
        Some(row) if row.is_native || row.name != path.to_string() => None,
        _ if is_written_in_the_case(entry, path) => None,
        _ => {
            let file = path.under(entry.folder());
            fs::read(&file).ok().filter(|_| !file.is_symlink()).map(|old| Rewrite {
                path: file,
                old,
                new,
            })
        }
    };
    let refusal = || {
        Diagnostic::new(format!(
            "`{path}` is not rewritten, since other cases use it too or it is written under `project`"
        ))
        .help("copy the text in by hand")
    };
    let rewrite = rewrite.ok_or_else(refusal)?;
    if rewrite.path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(Diagnostic::cannot("rewrite", &rewrite.path, "it is read-only"));
    }
    rewrite.apply()
}

fn is_written_in_the_case(entry: &FoundCase, path: &RelPath) -> bool {
    let document = entry.source.document(&mut Diagnostics::default());
    document.is_some_and(|document| {
        document.get("project").is_some_and(|files| files.get(&path.to_string()).is_some())
    })
}
