//! Cases share `/tmp`, so one that makes an entry there runs while no other does.
//!
//! It cannot be known beforehand which will. A case that first does so beside others is stopped
//! before the entry exists, and is run again alone.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::workspace::Cancel;
use crate::workspace::removal::remove_all;

/// How often we ask whether another gateproof still holds the suite.
const PAUSE: Duration = Duration::from_millis(5);

/// How a case stands to the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    /// It runs beside them, unless it comes to need a turn of its own.
    Beside,
    Alone,
    /// Rows that share a process, which could not be kept from each other's entries.
    Batch,
    /// A paid session, which is not run twice for the sake of order.
    Unordered,
}

#[derive(Debug, Default)]
pub struct CaseTurns {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// The entries that running cases have made, and how many of them use each.
    entries: Mutex<HashMap<PathBuf, usize>>,
}

#[derive(Debug, Default)]
struct Queue {
    running: usize,
    waiting_to_be_alone: usize,
    is_held_alone: bool,
}

/// A case's time of running. When it ends, the entries that it made are removed.
#[derive(Debug)]
pub struct CaseTurn {
    turns: Arc<CaseTurns>,
    sharing: Sharing,
    /// The suite's folder. Other processes, such as nextest's, take their turns by a lock on it.
    suite: Option<File>,
    is_alone: AtomicBool,
    is_void: AtomicBool,
    made: Mutex<Vec<PathBuf>>,
}

impl CaseTurns {
    /// Waits until a case of the suite in `folder` may run.
    pub fn take(
        self: &Arc<Self>,
        folder: &Path,
        sharing: Sharing,
        cancel: &Cancel,
    ) -> Arc<CaseTurn> {
        let is_alone = sharing == Sharing::Alone;
        if sharing != Sharing::Unordered {
            let mut queue = self.queue.lock();
            queue.waiting_to_be_alone += usize::from(is_alone);
            self.changed.wait_while(&mut queue, |queue| {
                if is_alone {
                    queue.running > 0
                } else {
                    queue.is_held_alone || queue.waiting_to_be_alone > 0
                }
            });
            queue.waiting_to_be_alone -= usize::from(is_alone);
            (queue.running, queue.is_held_alone) = (queue.running + 1, is_alone);
        }
        let suite = File::open(folder.join(".")).ok().filter(|_| sharing != Sharing::Unordered);
        while suite.as_ref().is_some_and(|folder| is_busy(folder, is_alone))
            && cancel.interrupt().is_none()
        {
            std::thread::sleep(PAUSE);
        }
        let (turns, is_alone) = (Arc::clone(self), is_alone.into());
        Arc::new(CaseTurn {
            turns,
            sharing,
            suite,
            is_alone,
            is_void: false.into(),
            made: Mutex::default(),
        })
    }
}

/// Takes the lock if it can. A file system without locks is never busy.
fn is_busy(folder: &File, alone: bool) -> bool {
    let taken = if alone { folder.try_lock() } else { folder.try_lock_shared() };
    matches!(taken, Err(TryLockError::WouldBlock))
}

impl CaseTurn {
    /// Whether the case was stopped, and must run again alone.
    pub fn is_void(&self) -> bool {
        self.is_void.load(SeqCst)
    }

    pub(super) fn has_made(&self, path: &Path) -> bool {
        self.made.lock().iter().any(|entry| path.starts_with(entry))
    }

    /// Whether some running case has made `entry`.
    pub(super) fn is_a_cases(&self, entry: &Path) -> bool {
        self.turns.entries.lock().contains_key(entry)
    }

    /// Keeps other cases from starting. If some are running, this turn is void.
    pub(super) fn go_on_alone(&self) -> bool {
        let mut queue = self.turns.queue.lock();
        if self.sharing == Sharing::Unordered || self.is_alone.load(SeqCst) {
            return true;
        }
        let is_free = self.sharing == Sharing::Beside
            && queue.running == 1
            && !self.is_void()
            && !self.suite.as_ref().is_some_and(|folder| is_busy(folder, true));
        queue.is_held_alone |= is_free;
        (if is_free { &self.is_alone } else { &self.is_void }).store(true, SeqCst);
        is_free
    }

    pub(super) fn claim(&self, entry: PathBuf) {
        *self.turns.entries.lock().entry(entry.clone()).or_default() += 1;
        self.made.lock().push(entry);
    }
}

impl Drop for CaseTurn {
    fn drop(&mut self) {
        let mut entries = self.turns.entries.lock();
        for entry in self.made.get_mut().drain(..) {
            let users = entries.entry(entry.clone()).or_insert(1);
            *users -= 1;
            if *users == 0 {
                entries.remove(&entry);
                let _ = std::fs::remove_file(&entry).or_else(|_| remove_all(&entry));
            }
        }
        drop(entries);
        // A child that is just being started holds a copy of the handle, so closing it is not enough.
        let _ = self.suite.as_ref().map(File::unlock);
        if self.sharing != Sharing::Unordered {
            let mut queue = self.turns.queue.lock();
            (queue.running, queue.is_held_alone) = (queue.running - 1, false);
            self.turns.changed.notify_all();
        }
    }
}
