//! Finds the place that a path leads to, whether or not anything is there.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// The kernel gives up after as many.
const MOST_LINKS: usize = 40;

/// Which of the links in a path are followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Follow {
    All,
    AllButLast,
}

/// `path` is absolute. With a `thread`, it is read as that thread would read it.
pub fn resolve(path: &Path, follow: Follow, thread: Option<u32>) -> PathBuf {
    resolve_from(PathBuf::from("/"), path, follow, thread)
}

/// The same for a path that starts at `place`, which has no link in it.
pub fn resolve_from(
    mut place: PathBuf,
    path: &Path,
    follow: Follow,
    thread: Option<u32>,
) -> PathBuf {
    let (mut left, mut links) = (path.to_owned(), 0);
    'rest: loop {
        let mut parts = left.components();
        while let Some(part) = parts.next() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => drop(place.pop()),
                _ => place.push(part),
            }
            let is_last = parts.as_path().as_os_str().is_empty();
            if links == MOST_LINKS || (is_last && follow == Follow::AllButLast) {
                continue;
            }
            if let Some(target) = link_at(&place, thread) {
                place.pop();
                (left, links) = (target.join(parts.as_path()), links + 1);
                continue 'rest;
            }
        }
        return place;
    }
}

fn link_at(place: &Path, thread: Option<u32>) -> Option<PathBuf> {
    match thread {
        Some(id) if place == "/proc/self" || place == "/proc/thread-self" => {
            Some(id.to_string().into())
        }
        _ => fs::read_link(place).ok(),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_before_dots_and_past_what_is_missing() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("a/b")).unwrap();
        symlink("a/b", root.join("link")).unwrap();
        symlink(root.join("gone"), root.join("dangling")).unwrap();
        symlink("loop", root.join("loop")).unwrap();
        let rows = [
            ("link/../new/file", Follow::All, "a/new/file"),
            ("link", Follow::AllButLast, "link"),
            ("link/x", Follow::AllButLast, "a/b/x"),
            ("dangling", Follow::All, "gone"),
            ("loop", Follow::All, "loop"),
        ];
        for (path, follow, expected) in rows {
            assert_eq!(resolve(&root.join(path), follow, None), root.join(expected), "{path}");
        }
    }
}
