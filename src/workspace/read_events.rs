//! Sees reads where the file system keeps no access times, by the kernel's events.

use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;
use rustix::fs::inotify::{CreateFlags, Reader, WatchFlags, add_watch, init};

/// A user may have only 128 of these, so all cases share one.
static QUEUE: LazyLock<Option<Mutex<Queue>>> = LazyLock::new(|| {
    let events = init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
    Some(Mutex::new(Queue { events, watched: HashMap::new() }))
});

struct Queue {
    events: OwnedFd,
    watched: HashMap<i32, Weak<AtomicBool>>,
}

/// A watch on one file.
pub struct ReadEvents(Arc<AtomicBool>);

impl ReadEvents {
    pub fn watch(path: &Path) -> Option<Self> {
        let mut queue = QUEUE.as_ref()?.lock();
        queue.drain();
        // A program that maps a file into memory only opens it.
        let flags = WatchFlags::OPEN | WatchFlags::ACCESS | WatchFlags::ONESHOT;
        let id = add_watch(&queue.events, path, flags).ok()?;
        let is_read = queue.watched.get(&id).and_then(Weak::upgrade).unwrap_or_default();
        queue.watched.insert(id, Arc::downgrade(&is_read));
        Some(Self(is_read))
    }

    pub fn has_any(&self) -> bool {
        QUEUE.iter().for_each(|queue| queue.lock().drain());
        self.0.load(Relaxed)
    }
}

impl Queue {
    fn drain(&mut self) {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = Reader::new(&self.events, &mut buffer);
        while let Ok(event) = reader.next() {
            // A watch's last event says that its file is gone, which counts as a read too.
            if let Some(is_read) = self.watched.remove(&event.wd()).and_then(|flag| flag.upgrade())
            {
                is_read.store(true, Relaxed);
            }
        }
    }
}
