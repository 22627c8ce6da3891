//! The sandbox of one workspace, which is set up when its first command starts.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::system::Sandbox;
use super::{Attempt, Guard};

/// Sandboxes in which no process is left. A new one costs as much as a small command.
#[derive(Debug, Default)]
pub struct SpareSandboxes(Mutex<Vec<Sandbox>>);

pub struct Confinement<'a> {
    guard: Arc<Guard>,
    spares: &'a SpareSandboxes,
    sandbox: Mutex<Option<Sandbox>>,
    /// Something was played back of which no attempts were kept.
    has_gap: AtomicBool,
}

impl<'a> Confinement<'a> {
    pub fn new(guard: Guard, spares: &'a SpareSandboxes) -> Self {
        Self { guard: Arc::new(guard), spares, sandbox: Mutex::default(), has_gap: false.into() }
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// Does `task` on the restricted thread, whose children are contained. Tasks take turns.
    pub fn on_its_thread<T: Send + 'static>(
        &self,
        task: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        let mut own = self.sandbox.lock();
        let sandbox = own.take().map_or_else(|| self.open(), Ok)?;
        own.insert(sandbox).inside(task)
    }

    fn open(&self) -> io::Result<Sandbox> {
        let folders = self.guard.outer_folders();
        let spare = self.spares.0.lock().pop().filter(|spare| spare.folders() == folders);
        let sandbox = spare.map_or_else(|| Sandbox::new(folders), Ok)?;
        sandbox.put_under(Some(Arc::clone(&self.guard)));
        Ok(sandbox)
    }

    /// Whatever still runs in the sandbox can write nothing from now on.
    pub fn close(&self) {
        self.sandbox.lock().take();
    }

    pub fn has_lost_a_call(&self) -> bool {
        self.sandbox.lock().as_mut().is_some_and(Sandbox::has_lost_a_call)
    }

    /// Call it only if no process is left in the sandbox.
    pub fn give_back(&self) {
        let sandbox = self.sandbox.lock().take().inspect(|sandbox| sandbox.put_under(None));
        self.spares.0.lock().extend(sandbox);
    }

    pub fn take_attempts(&self) -> Option<Vec<Attempt>> {
        let has_gap = self.has_gap.swap(false, Relaxed);
        Some(self.guard.take_attempts()).filter(|attempts| !has_gap || !attempts.is_empty())
    }

    pub fn recall(&self, attempts: Option<Vec<Attempt>>) {
        self.has_gap.store(attempts.is_none(), Relaxed);
        for attempt in attempts.into_iter().flatten() {
            self.guard.refuse(attempt);
        }
    }
}
