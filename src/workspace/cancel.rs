//! Stops every running command at once.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// The signal that ended a run early.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Interrupt {
    #[serde(rename = "SIGINT")]
    Int,
    #[serde(rename = "SIGTERM")]
    Term,
    #[serde(rename = "SIGHUP")]
    Hangup,
}

/// A flag that can be polled: its socket is never read, so once rung it wakes every waiter.
#[derive(Debug)]
pub struct Cancel {
    signal: Arc<AtomicUsize>,
    bell: UnixStream,
    ringer: UnixStream,
}

impl Cancel {
    pub fn new() -> io::Result<Self> {
        let (bell, ringer) = UnixStream::pair()?;
        Ok(Self { signal: Arc::default(), bell, ringer })
    }

    /// Lets SIGINT, SIGTERM and SIGHUP cancel. Handlers are process-wide, so only a `main` may ask.
    pub fn on_signals(&self) -> io::Result<()> {
        for signal in [SIGINT, SIGTERM].into_iter().chain(ends_at_hangup().then_some(SIGHUP)) {
            signal_hook::flag::register_usize(signal, Arc::clone(&self.signal), signal as usize)?;
            signal_hook::low_level::pipe::register(signal, self.ringer.try_clone()?)?;
        }
        Ok(())
    }

    pub fn interrupt(&self) -> Option<Interrupt> {
        match self.signal.load(Ordering::SeqCst) as i32 {
            SIGINT => Some(Interrupt::Int),
            SIGTERM => Some(Interrupt::Term),
            SIGHUP => Some(Interrupt::Hangup),
            _ => None,
        }
    }
}

/// False under `nohup`, which has told the process to ignore the signal. Only Linux says so.
fn ends_at_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals & (1 << (SIGHUP - 1)) == 0)
}

impl AsFd for Cancel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}
