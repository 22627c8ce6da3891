//! The seccomp calls that no maintained crate offers without a C library.

#![expect(unsafe_code, reason = "the kernel is called directly")]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};

/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the caller and we take turns on one core.
const TAKE_TURNS: libc::c_ulong = 1;

/// Where the system calls arrive that a filter holds up.
pub struct Listener(OwnedFd);

/// A system call whose thread waits for our answer.
pub struct HeldCall {
    /// One more than that of the call before it.
    pub id: u64,
    pub thread: u32,
    pub number: libc::c_long,
    pub args: [u64; 6],
}

impl Listener {
    /// Puts `filter` on the calling thread alone, and on all that it starts.
    pub fn install(filter: &[libc::sock_filter]) -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let program =
            libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
        let install = |flags: libc::c_ulong| {
            // Without `SPEC_ALLOW`, older kernels slow down every process that has a filter.
            let flags = flags
                | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
                | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
            // SAFETY: `program` points at `len` instructions, which the kernel only copies.
            let fd = unsafe {
                libc::syscall(
                    libc::SYS_seccomp,
                    libc::SECCOMP_SET_MODE_FILTER,
                    flags,
                    &raw const program,
                )
            };
            if fd < 0 { Err(io::Error::last_os_error()) } else { Ok(fd as libc::c_int) }
        };
        // From Linux 5.19 on, a signal need not interrupt a call that we are looking at.
        let fd = install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
        // SAFETY: this request takes a number. It is only for speed, and fails before Linux 6.6.
        unsafe { libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, TAKE_TURNS) };
        // SAFETY: the kernel has just opened `fd` for us, and nothing else owns it.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(fd) }))
    }

    /// The next call, or `None` once no thread has the filter any more.
    pub fn receive(&self) -> Option<HeldCall> {
        loop {
            let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
            retry_on_intr(|| poll(&mut watched, None)).ok()?;
            if watched[0].revents().contains(PollFlags::HUP) {
                return None;
            }
            let data = libc::seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
            let mut call = libc::seccomp_notif { id: 0, pid: 0, flags: 0, data };
            // SAFETY: the request fills in one `seccomp_notif`, and `call` is one.
            let result = unsafe {
                libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call)
            };
            // It fails if the caller has died meanwhile.
            if result == 0 {
                return Some(HeldCall {
                    id: call.id,
                    thread: call.pid,
                    number: call.data.nr.into(),
                    args: call.data.args,
                });
            }
        }
    }

    /// Lets the call go ahead, or makes it fail. A caller that has died gets no answer.
    pub fn answer(&self, call: &HeldCall, failure: Option<Errno>) {
        let (error, flags) = match failure {
            Some(errno) => (-errno.raw_os_error(), 0),
            None => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        };
        let answer = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        let _ = retry_on_intr(|| {
            // SAFETY: the request reads one `seccomp_notif_resp`, and `answer` is one.
            let result = unsafe {
                libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer)
            };
            let errno = Errno::from_io_error(&io::Error::last_os_error());
            errno.filter(|_| result != 0).map_or(Ok(()), Err)
        });
    }
}
