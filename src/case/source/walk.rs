//! Walks a folder for cases, and for what looks as if it was meant to be one.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::directory::MISNAMED_CASE_FILE;
use crate::base::diagnostic::is_near_miss;
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::checks::{Doubt, doubts};
use crate::workspace::LinkVisits;

/// Each path is relative to `start`. One with a doubt is no case.
pub fn cases(start: &Path) -> Result<Vec<(PathBuf, Option<Doubt>)>, walkdir::Error> {
    let (mut found, mut visits) = (Vec::new(), LinkVisits::default());
    let mut add = |path: &Path, doubt| {
        found.extend(path.strip_prefix(start).map(|below| (below.to_owned(), doubt)))
    };
    let mut walk = WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                match (error.path(), error.io_error()) {
                    (Some(link), _) if link.is_symlink() && !link.exists() => {
                        add(link, Some(doubts::case::dangling(link)))
                    }
                    (_, Some(io)) if io.kind() != ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
                continue;
            }
        };
        let path = entry.path();
        let has = |name: &str| path.join(name).symlink_metadata().is_ok();
        let is_foreign = || {
            entry.file_name() == ".git"
                || entry.file_name() == "node_modules"
                || has("CACHEDIR.TAG")
        };
        if !entry.file_type().is_dir() {
            if let Some(doubt) = misnamed(path) {
                add(path, Some(doubt));
            }
        } else if has(CASE_FILE) || has(MISNAMED_CASE_FILE) {
            add(path, None);
            walk.skip_current_dir();
        } else if entry.depth() > 0
            && (is_foreign() || !visits.admits(&entry, || suite_around(path)))
        {
            walk.skip_current_dir();
        }
    }
    Ok(found)
}

/// Several suites may link to one folder of cases.
fn suite_around(path: &Path) -> PathBuf {
    let suite = path.ancestors().skip(1).find(|folder| folder.join(SUITE_FILE).exists());
    suite.and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
}

fn misnamed(file: &Path) -> Option<Doubt> {
    let name = file.file_name()?.to_string_lossy();
    let lower = name.trim().to_lowercase();
    let (stem, endings) = lower.trim_start_matches('.').split_once('.').unwrap_or((&lower, ""));
    let is_yaml = endings
        .split('.')
        .any(|ending| ending == "yml" || strsim::damerau_levenshtein(ending, "yaml") <= 1);
    let is_like = |proper: &str| stem == proper || is_near_miss(stem, proper);
    let meant = if (is_yaml && (is_like("expect") || stem.starts_with("expect")))
        || matches!(&*lower, "expect" | "expect.json")
    {
        CASE_FILE
    } else if is_yaml && is_like("gateproof") && !file.with_file_name(SUITE_FILE).exists() {
        SUITE_FILE
    } else {
        return None;
    };
    Some(doubts::case::misnamed(file, meant))
}
