//! Tells whether a command read a file, by setting the file's access time back beforehand.

use std::collections::BTreeMap;
use std::fs;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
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
    /// The system has no way to tell.
    Unrecorded,
}

/// A watch on a file, or on the files in a folder.
pub struct AccessWatch(Option<Vec<WatchedFile>>);

enum WatchedFile {
    ByTime(PathBuf),
    #[cfg(target_os = "linux")]
    ByEvents(PathBuf, super::read_events::ReadEvents),
}

impl WatchedFile {
    fn start(path: PathBuf, device: u64) -> Option<Self> {
        if keeps_access_times(&path, device) {
            return set_back(&path).then_some(Self::ByTime(path));
        }
        #[cfg(target_os = "linux")]
        return super::read_events::ReadEvents::watch(&path)
            .map(|events| Self::ByEvents(path, events));
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Its path, and whether it was read.
    fn finish(self) -> (PathBuf, bool) {
        match self {
            Self::ByTime(path) => {
                let is_read = has_moved(&path);
                (path, is_read)
            }
            #[cfg(target_os = "linux")]
            Self::ByEvents(path, events) => (path, events.has_any()),
        }
    }
}

impl AccessWatch {
    /// The files that were read and those that were not, if that could be seen.
    pub fn split(self) -> Option<(Vec<PathBuf>, Vec<PathBuf>)> {
        let (mut read, mut unread) = (Vec::new(), Vec::new());
        for (path, is_read) in self.0?.into_iter().map(WatchedFile::finish) {
            if is_read { &mut read } else { &mut unread }.push(path);
        }
        Some((read, unread))
    }

    /// Hidden files in a folder are mostly config, so they count only with `counts_hidden`.
    pub fn start(place: &Path, counts_hidden: bool) -> Self {
        let is_passed_over =
            |name: &[u8]| name == b".git" || (!counts_hidden && name.starts_with(b"."));
        let entries = WalkDir::new(place).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_passed_over(entry.file_name().as_encoded_bytes())
        });
        // A link in a folder may lead out of the workspace, where nothing is touched.
        let own = entries.flatten().filter(|entry| entry.depth() == 0 || !entry.path_is_symlink());
        let filled = own.map(walkdir::DirEntry::into_path).filter_map(|path| {
            Some((
                fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() > 0)?.dev(),
                path,
            ))
        });
        Self(filled.map(|(device, path)| WatchedFile::start(path, device)).collect())
    }

    /// Call it as soon as the command has ended, before anything else reads the files.
    pub fn finish(self) -> Access {
        match self.split() {
            None => Access::Unrecorded,
            Some((read, _)) if !read.is_empty() => Access::Read,
            Some((_, unread)) if unread.is_empty() => Access::Empty,
            Some(_) => Access::Unread,
        }
    }
}

/// Found out once for each file system, by reading one of its files.
fn keeps_access_times(path: &Path, device: u64) -> bool {
    static KNOWN: Mutex<BTreeMap<u64, bool>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock();
    if !known.contains_key(&device)
        && set_back(path)
        && File::open(path).and_then(|mut file| file.read(&mut [0])).is_ok()
    {
        known.insert(device, has_moved(path));
    }
    // Nobody reads a file that we cannot.
    known.get(&device).is_none_or(|keeps| *keeps)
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
