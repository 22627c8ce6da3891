//! Paths as messages spell them.

use std::path::{Component, Path, PathBuf};

/// `path` without its `.` parts, or `.` if nothing else is left.
pub fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

pub fn parent_of(path: &Path) -> PathBuf {
    match path.components().next_back() {
        Some(Component::Normal(_)) => tidy(path.parent().unwrap_or(path)),
        _ => path.join(".."),
    }
}

/// `path` with each `name/..` taken out, unless a link would then make it lead elsewhere.
pub fn shortest(path: &Path) -> PathBuf {
    let short = tidy(&path.components().fold(PathBuf::new(), |short, part| match part {
        Component::ParentDir if short.file_name().is_some() => parent_of(&short),
        _ => short.join(part),
    }));
    if short.canonicalize().ok() == path.canonicalize().ok() { short } else { tidy(path) }
}

/// `path` as seen from `folder`. Both are absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Path::new("..").as_os_str());
    up.chain(path.iter().skip(shared)).collect()
}
