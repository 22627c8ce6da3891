//! Unified diffs in which nothing that differs is invisible.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::base::diagnostic::clip;
use crate::workspace::{Change, TreeEntry};

const MOST_LINES: usize = 400;
const MOST_FILES: usize = 20;
const LONGEST_LINE: usize = 1000;

/// Past this, a diff is still right, but no longer the shortest.
const DEADLINE: Duration = Duration::from_secs(1);

/// A diff of two named texts. It shows `<CR>`, `<BOM>` and a missing final newline.
pub fn text_diff((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(DEADLINE).diff_slices(&old, &new);
    let mut lines = vec![format!("--- {old_name}"), format!("+++ {new_name}")];
    for hunk in diff.unified_diff().iter_hunks() {
        lines.push(hunk.header().to_string());
        for change in hunk.iter_changes() {
            if lines.len() > MOST_LINES {
                return lines.join("\n") + "\n… the rest of the diff is not shown\n";
            }
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            let line = change.value();
            let shown = clip(line.strip_suffix('\n').unwrap_or(line), LONGEST_LINE);
            lines.push(format!(
                "{sign}{}",
                shown.replace('\r', "<CR>").replace('\u{feff}', "<BOM>")
            ));
            if !line.ends_with('\n') {
                lines.push("\\ No newline at end of file".to_owned());
            }
        }
    }
    lines.join("\n") + "\n"
}

/// One patch for each changed path. An entry's first line is its mode, unless that stays.
pub fn tree_diff(changes: &[Change]) -> String {
    let patch = |change: &Change| {
        let side = |entry: &Option<TreeEntry>| {
            entry.as_ref().map_or(("/dev/null".to_owned(), String::new()), |entry| {
                (change.path.to_string(), render(entry))
            })
        };
        let (mut old, mut new) = (side(&change.before), side(&change.after));
        // A mode that stays would only shift the lines' numbers.
        if let (Some(TreeEntry::File { mode: was, .. }), Some(TreeEntry::File { mode, .. })) =
            (&change.before, &change.after)
            && was == mode
        {
            for (_, text) in [&mut old, &mut new] {
                text.drain(..text.find('\n').map_or(0, |end| end + 1));
            }
        }
        text_diff((&old.0, &old.1), (&new.0, &new.1))
    };
    changes.iter().take(MOST_FILES).map(patch).collect()
}

fn render(entry: &TreeEntry) -> String {
    match entry {
        TreeEntry::File { mode, content } => match content.text() {
            Some(text) => format!("mode {mode:o}\n{text}"),
            None => format!("mode {mode:o}\nbinary {}\n", content.fingerprint()),
        },
        TreeEntry::Folder { mode } => format!("mode {mode:o}\ndirectory\n"),
        TreeEntry::Link { target } => format!("symlink -> {}\n", target.display()),
        TreeEntry::Locked { mode } => format!("mode {mode:o}\nunreadable\n"),
        TreeEntry::Special => "pipe, socket or device\n".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_endings_a_bom_and_a_missing_newline_show() {
        let diff = text_diff(("a", "\u{feff}one\r\ntwo\n"), ("b", "one\ntwo"));
        assert_eq!(
            diff,
            "--- a\n+++ b\n@@ -1,2 +1,2 @@\n-<BOM>one<CR>\n-two\n+one\n+two\n\\ No newline at end of file\n"
        );
    }
}
