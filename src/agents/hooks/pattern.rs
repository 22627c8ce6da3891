//! A JavaScript regular expression whose search ends.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

/// A sound matcher takes microseconds on a tool's name.
const LIMIT: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "its matcher backtracks for more than 2s, and would hang the agent; write it without a repeat inside a repeat"
)]
pub struct Backtracks;

/// A search cannot be stopped, so it is left to its thread, and that pattern is never tried again.
static STUCK: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    regex: Arc<regress::Regex>,
}

impl Pattern {
    /// `None` if `text` is not a valid expression.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self { text: text.to_owned(), regex: regress::Regex::new(text).ok()?.into() })
    }

    pub fn finds_any(&self, texts: Vec<String>) -> Result<bool, Backtracks> {
        if STUCK.lock().contains(&self.text) {
            return Err(Backtracks);
        }
        let ((sender, found), regex) = (mpsc::channel(), Arc::clone(&self.regex));
        thread::spawn(move || sender.send(texts.iter().any(|text| regex.find(text).is_some())));
        found.recv_timeout(LIMIT).map_err(|_| {
            STUCK.lock().push(self.text.clone());
            Backtracks
        })
    }
}
