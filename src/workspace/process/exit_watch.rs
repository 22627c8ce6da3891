//! Turns a child's exit into something that `poll` can wait for.

use std::io;
use std::os::fd::OwnedFd;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::Platform;

/// A descriptor that becomes ready when `child` has exited. The child is not reaped.
pub fn open(child: Pid, platform: Platform) -> io::Result<OwnedFd> {
    // Old kernels and some containers refuse pidfds.
    if platform == Platform::Linux
        && let Some(pidfd) = pidfd(child)
    {
        return Ok(pidfd);
    }
    let (reader, writer) = io::pipe()?;
    std::thread::Builder::new().spawn(move || {
        let _ = retry_on_intr(|| {
            waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)
        });
        drop(writer);
    })?;
    Ok(reader.into())
}

#[cfg(target_os = "linux")]
fn pidfd(child: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(child, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn pidfd(_: Pid) -> Option<OwnedFd> {
    None
}
