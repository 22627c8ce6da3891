//! Tells whether a command read a file, by setting the file's access time back beforehand.

use std::fs;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_OMIT, utimensat};
use walkdir::WalkDir;

/// Under `relatime` a read is recorded only if the last one is older than the content.
const LONG_AGO: i64 = 86_400;
const SET_BACK: Timestamps = Timestamps {
    last_access: Timespec { tv_sec: LONG_AGO, tv_nsec: 0 },
    last_modification: Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT },
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Unread,
    /// There is no file with a byte to read.
    Empty,
    /// The file system keeps no access times.
    Unrecorded,
}

/// A watch on a file, or on the files in a folder.
pub struct AccessWatch(Option<Vec<PathBuf>>);

impl AccessWatch {
    /// The files that were read and those that were not. If none was, the file system may not tell.
    pub fn split(self) -> Option<(Vec<PathBuf>, Vec<PathBuf>)> {
        Some(self.0?.into_iter().partition(|path| has_moved(path)))
            .filter(|(read, _): &(Vec<_>, _)| !read.is_empty())
    }

    /// Hidden files in a folder are mostly config, so they count only with `counts_hidden`.
    pub fn start(place: &Path, counts_hidden: bool) -> Self {
        let is_passed_over =
            |name: &[u8]| name == b".git" || (!counts_hidden && name.starts_with(b"."));
        let entries = WalkDir::new(place).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_passed_over(entry.file_name().as_encoded_bytes())
        });
        let files = entries.flatten().map(walkdir::DirEntry::into_path);
        let filled = files
            .filter(|path| fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0));
        // A link in a folder may lead out of the workspace, where nothing is touched.
        let own = filled.filter(|path| path == place || !path.is_symlink());
        Self(own.map(|path| set_back(&path).then_some(path)).collect())
    }

    /// Call it as soon as the command has ended, before anything else reads the files.
    pub fn finish(self) -> Access {
        let Some(files) = self.0 else { return Access::Unrecorded };
        let Some(first) = files.first() else { return Access::Empty };
        if files.iter().any(|path| has_moved(path)) {
            return Access::Read;
        }
        // Only a file system that records our own read would have recorded the command's.
        let is_readable = File::open(first).and_then(|mut file| file.read(&mut [0])).is_ok();
        if !is_readable || has_moved(first) { Access::Unread } else { Access::Unrecorded }
    }
}

fn set_back(path: &Path) -> bool {
    utimensat(CWD, path, &SET_BACK, AtFlags::empty()).is_ok() && !has_moved(path)
}

/// A file that is gone or replaced has moved too.
fn has_moved(path: &Path) -> bool {
    !fs::metadata(path).is_ok_and(|file| file.atime() == LONG_AGO)
}

/// Sees whether anything follows a symbolic link, as a shell does that finds a program by its name.
pub struct LinkWatch(Option<PathBuf>);

impl LinkWatch {
    pub fn start(link: PathBuf) -> Self {
        Self(utimensat(CWD, &link, &SET_BACK, AtFlags::SYMLINK_NOFOLLOW).is_ok().then_some(link))
    }

    /// False also where the file system does not tell.
    pub fn is_unfollowed(&self) -> bool {
        self.0.as_ref().is_some_and(|link| {
            let is_unmoved = || link.symlink_metadata().is_ok_and(|own| own.atime() == LONG_AGO);
            is_unmoved() && link.exists() && !is_unmoved()
        })
    }
}
