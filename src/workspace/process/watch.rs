//! One poll loop that feeds, reads, times and ends a running command.
//!
//! A command is over when its process exits. Its pipes closing is a separate event, which a
//! background grandchild can put off for ever.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};
use wait4::{ResUse, Wait4};

use super::invocation::Prepared;
use super::{Cancel, Ending, Output, Partner, Platform, Say, Stream, exit_watch, strays};

const MAX_OUTPUT: usize = 64 << 20;

/// Most commands print less, and the allocator has blocks of this size at hand.
const FIRST_READ: usize = 512;

/// How much of a flood is kept to show.
const FLOOD_SAMPLE: usize = 4 << 10;

/// How long a group has between TERM and KILL.
const GRACE: Duration = Duration::from_millis(500);

pub fn to_end(
    mut child: Child,
    prepared: Prepared,
    partner: Option<&dyn Partner>,
    cancel: &Cancel,
    platform: Platform,
) -> io::Result<Output> {
    let started = Instant::now();
    let Prepared { stdin, input, outputs, timeout, command: _held } = prepared;
    let group = Pid::from_child(&child);
    let mut streams = Streams {
        stdin,
        input,
        sent: 0,
        partner,
        scanned: 0,
        since: started,
        captures: outputs.map(|fd| Capture { fd: Some(fd), bytes: Vec::new() }),
    };
    let cut_short = exit_watch::open(group, platform).and_then(|exit| {
        let cut_short = streams.pump(exit.as_fd(), Some(cancel), timeout)?;
        if cut_short.is_some() {
            let _ = kill_process_group(group, Signal::TERM);
            streams.pump(exit.as_fd(), None, GRACE)?;
        }
        Ok(cut_short)
    });
    if !matches!(cut_short, Ok(None)) {
        let _ = kill_process_group(group, Signal::KILL);
        let _ = child.kill();
    }
    let ResUse { status, rusage } = child.wait4()?;
    let elapsed = started.elapsed();
    let strays = strays::kill_group(group, platform);
    let cut_short = cut_short?;
    streams.drain()?;
    let natural = status.code().map_or_else(
        || Ending::Signalled(status.signal().unwrap_or(0)),
        |code| Ending::Exited(code as u8),
    );
    let ending = cut_short.or(streams.flooded()).unwrap_or(natural);
    let [stdout, stderr] = streams.captures.map(|mut capture| {
        if matches!(ending, Ending::Flooded(_)) {
            capture.bytes.truncate(FLOOD_SAMPLE);
        }
        capture.bytes.shrink_to_fit();
        capture.bytes
    });
    // What was still running when we cut the command short had not been left behind.
    let strays = if cut_short.is_some() { Vec::new() } else { strays };
    Ok(Output {
        ending,
        stdout,
        stderr,
        elapsed,
        cpu: rusage.utime + rusage.stime,
        strays,
        own_part: None,
    })
}

struct Capture {
    fd: Option<OwnedFd>,
    bytes: Vec<u8>,
}

impl Capture {
    fn read(&mut self) -> io::Result<()> {
        let Some(fd) = &self.fd else { return Ok(()) };
        let len = self.bytes.len();
        if self.bytes.capacity() == len {
            // Doubling stops one byte past the cap, which is enough to tell a flood.
            self.bytes.reserve_exact(len.max(FIRST_READ).min(MAX_OUTPUT + 1 - len));
        }
        match rustix::io::read(fd, spare_capacity(&mut self.bytes)) {
            Ok(0) | Err(Errno::CONNRESET) => self.fd = None,
            Ok(_) if self.bytes.len() > MAX_OUTPUT => self.fd = None,
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

struct Streams<'a> {
    stdin: Option<OwnedFd>,
    input: Vec<u8>,
    /// How much of `input` the process has got.
    sent: usize,
    partner: Option<&'a dyn Partner>,
    /// How much of standard output is known to have no line break.
    scanned: usize,
    /// When the time limit began.
    since: Instant,
    captures: [Capture; 2],
}

impl Streams<'_> {
    /// Moves data until the process exits, or says why it has to be stopped.
    fn pump(
        &mut self,
        exit: BorrowedFd<'_>,
        cancel: Option<&Cancel>,
        limit: Duration,
    ) -> io::Result<Option<Ending>> {
        self.since = Instant::now();
        loop {
            let Some(left) = limit.checked_sub(self.since.elapsed()) else {
                return Ok(Some(Ending::TimedOut(limit)));
            };
            let [_, _, _, exited, cancelled] =
                self.step([Some(exit), cancel.map(AsFd::as_fd)], left)?;
            match self.flooded() {
                _ if exited => return Ok(None),
                _ if cancelled => return Ok(Some(Ending::Cancelled)),
                Some(flooded) => return Ok(Some(flooded)),
                None => {}
            }
        }
    }

    /// Reads what the process wrote before it exited, and waits for nothing more.
    fn drain(&mut self) -> io::Result<()> {
        self.stdin = None;
        while self.captures.iter().any(|capture| capture.fd.is_some())
            && self.step([None, None], Duration::ZERO)?.contains(&true)
        {}
        Ok(())
    }

    /// Serves the streams that are ready, and says which of them and of `others` were.
    fn step(
        &mut self,
        others: [Option<BorrowedFd<'_>>; 2],
        wait: Duration,
    ) -> io::Result<[bool; 5]> {
        let [stdout, stderr] =
            self.captures.each_ref().map(|capture| capture.fd.as_ref().map(AsFd::as_fd));
        let watched = [
            (stdout, PollFlags::IN),
            (stderr, PollFlags::IN),
            (
                self.stdin
                    .as_ref()
                    .filter(|_| self.partner.is_none() || self.sent < self.input.len())
                    .map(AsFd::as_fd),
                PollFlags::OUT,
            ),
            (others[0], PollFlags::IN),
            (others[1], PollFlags::IN),
        ];
        let mut fds: Vec<_> = watched
            .iter()
            .filter_map(|(fd, flags)| fd.map(|fd| PollFd::from_borrowed_fd(fd, *flags)))
            .collect();
        // The caller asks again, and some systems refuse a very long wait.
        let wait =
            Timespec::try_from(wait.min(Duration::from_secs(3600))).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut fds, Some(&wait)))?;
        let mut answers = fds.iter().map(|fd| !fd.revents().is_empty());
        let ready = watched.map(|(fd, _)| fd.is_some() && answers.next() == Some(true));
        for (capture, _) in self.captures.iter_mut().zip(ready).filter(|(_, ready)| *ready) {
            capture.read()?;
        }
        if ready[2] {
            self.feed();
        }
        self.converse();
        Ok(ready)
    }

    fn converse(&mut self) {
        let Some(partner) = self.partner else { return };
        let printed = &mut self.captures[0].bytes;
        while let Some(found) = memchr::memchr(b'\n', &printed[self.scanned..]) {
            let end = std::mem::take(&mut self.scanned) + found;
            match partner.hear(printed.drain(..=end).as_slice()) {
                Say::Nothing => {}
                Say::More(text) => {
                    self.input =
                        [&self.input[std::mem::take(&mut self.sent)..], text.as_bytes()].concat();
                    self.since = Instant::now();
                }
                Say::Goodbye => self.stdin = None,
            }
        }
        self.scanned = printed.len();
    }

    fn feed(&mut self) {
        let Some(stdin) = &self.stdin else { return };
        match rustix::io::write(stdin, &self.input[self.sent..]) {
            Ok(sent) => self.sent += sent,
            Err(Errno::AGAIN | Errno::INTR) => {}
            // A program need not read its input.
            Err(_) => self.sent = self.input.len(),
        }
        if self.sent == self.input.len() && self.partner.is_none() {
            self.stdin = None;
        }
    }

    fn flooded(&self) -> Option<Ending> {
        let mut streams = [Stream::Stdout, Stream::Stderr].into_iter().zip(&self.captures);
        streams
            .find(|(_, capture)| capture.bytes.len() > MAX_OUTPUT)
            .map(|(stream, _)| Ending::Flooded(stream))
    }
}
