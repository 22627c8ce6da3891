//! Compiles small cases several at a time.
//!
//! A command evicts the compiler from the processor's caches, so a case that is compiled right
//! after another costs a fraction of one that is compiled between two commands.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::diagnostic::Diagnostic;
use crate::plan::{Case, Entry};

/// A batch ends at the first of these, so that few compiled cases wait in memory.
const MOST_CASES: usize = 32;
const MOST_TIME: Duration = Duration::from_millis(3);

type Compiled = Result<Case, Vec<Diagnostic>>;

enum Slot {
    Waiting,
    Ready(Box<Compiled>),
    Taken,
}

pub struct Batches<'a>(Vec<(&'a Entry, Mutex<Slot>)>);

impl<'a> Batches<'a> {
    pub fn of(entries: &'a [Entry]) -> Self {
        Self(entries.iter().map(|entry| (entry, Mutex::new(Slot::Waiting))).collect())
    }

    /// The case at `index`. If it is not compiled yet, those after it are compiled with it.
    pub fn take(&self, index: usize) -> Compiled {
        let (entry, slot) = &self.0[index];
        if let Slot::Ready(compiled) = std::mem::replace(&mut *slot.lock(), Slot::Taken) {
            return *compiled;
        }
        let started = Instant::now();
        let compiled = entry.compile();
        let later = self.0[index..].iter().take(MOST_CASES);
        for (entry, slot) in later.take_while(|_| started.elapsed() < MOST_TIME) {
            if let Some(mut slot) = slot.try_lock().filter(|slot| matches!(**slot, Slot::Waiting)) {
                *slot = Slot::Ready(Box::new(entry.compile()));
            }
        }
        compiled
    }
}
