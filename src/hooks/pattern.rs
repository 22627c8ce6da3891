//! A JavaScript regular expression whose search ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

/// A sound matcher takes microseconds on a tool's name.
const LIMIT: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "its matcher backtracks for more than 2s, and would hang the agent; write it without a repeat inside a repeat"
)]
pub struct Backtracks;

#[derive(Clone, Debug)]
pub struct Pattern(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    regex: regress::Regex,
    is_stuck: AtomicBool,
}

impl Pattern {
    pub fn new(regex: regress::Regex) -> Self {
        Self(Arc::new(Shared { regex, is_stuck: AtomicBool::new(false) }))
    }

    /// A search cannot be stopped, so it is left to its thread, and no further one is begun.
    pub fn finds_any(&self, texts: Vec<String>) -> Result<bool, Backtracks> {
        if self.0.is_stuck.load(Ordering::Relaxed) {
            return Err(Backtracks);
        }
        let ((sender, found), shared) = (mpsc::channel(), Arc::clone(&self.0));
        thread::spawn(move || {
            sender.send(texts.iter().any(|text| shared.regex.find(text).is_some()))
        });
        found.recv_timeout(LIMIT).map_err(|_| {
            self.0.is_stuck.store(true, Ordering::Relaxed);
            Backtracks
        })
    }
}
