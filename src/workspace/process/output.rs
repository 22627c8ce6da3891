//! How a command ended and what it printed.

use std::fmt;
use std::time::Duration;

use derive_more::Display;

use crate::base::yaml::{apply, words};

#[apply(words)]
#[derive(Display)]
#[display(rename_all = "lowercase")]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(u8),
    Signalled(i32),
    TimedOut(Duration),
    /// It printed more than the cap on this stream.
    Flooded(Stream),
    Cancelled,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by signal {signal} ({name})"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::TimedOut(limit) => {
                write!(f, "timed out after {}", humantime::format_duration(limit))
            }
            Self::Flooded(stream) => write!(f, "printed more than the limit of 64 MiB on {stream}"),
            Self::Cancelled => f.write_str("was interrupted"),
        }
    }
}

#[derive(Debug)]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
    /// With that of the processes that it waited for.
    pub cpu: Duration,
    /// The processes that it left in its group, which were killed.
    pub strays: Vec<String>,
    /// For a row's share of a batch: its stdout and stderr without what is about the whole batch.
    pub own_part: Option<[Vec<u8>; 2]>,
}

impl Output {
    /// That of a command which is called off, and which ends its trial.
    pub fn cancelled() -> Self {
        Self {
            ending: Ending::Cancelled,
            stdout: Vec::new(),
            stderr: Vec::new(),
            elapsed: Duration::ZERO,
            cpu: Duration::ZERO,
            strays: Vec::new(),
            own_part: None,
        }
    }

    pub fn stream(&self, stream: Stream) -> &[u8] {
        match stream {
            Stream::Stdout => &self.stdout,
            Stream::Stderr => &self.stderr,
        }
    }

    pub fn text(&self, stream: Stream) -> String {
        String::from_utf8_lossy(self.stream(stream)).into_owned()
    }
}
