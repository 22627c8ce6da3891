//! Reads the arguments of a held call out of the process that makes it.

use std::ffi::OsStr;
use std::fs::File;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::super::resolve::{Follow, resolve, resolve_from};

const LONGEST_PATH: usize = libc::PATH_MAX as usize;

pub struct Caller {
    thread: u32,
    memory: File,
}

/// What a socket's address names.
pub enum Address {
    Machine(SocketAddr),
    File(PathBuf),
    Other,
}

impl Caller {
    pub fn of(thread: u32) -> io::Result<Self> {
        Ok(Self { thread, memory: File::open(format!("/proc/{thread}/mem"))? })
    }

    pub fn number_at(&self, pointer: u64) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.memory.read_exact_at(&mut bytes, pointer).map(|()| u64::from_ne_bytes(bytes))
    }

    /// Empty for a null pointer.
    pub fn text_at(&self, pointer: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; LONGEST_PATH];
        // Most paths are short, and the kernel reads page by page.
        for length in [256, LONGEST_PATH].into_iter().filter(|_| pointer != 0) {
            let read = self.memory.read_at(&mut bytes[..length], pointer)?;
            if bytes[..read].contains(&0) {
                break;
            }
        }
        Ok(up_to_nul(&bytes))
    }

    pub fn address_at(&self, pointer: u64, length: u64) -> io::Result<Address> {
        let mut bytes = [0; size_of::<libc::sockaddr_storage>()];
        let length = if pointer == 0 { 0 } else { bytes.len().min(length as u32 as usize) };
        self.memory.read_exact_at(&mut bytes[..length], pointer)?;
        let port = u16::from_be_bytes(part(&bytes, 2));
        Ok(match i32::from(u16::from_ne_bytes(part(&bytes, 0))) {
            libc::AF_INET => Address::Machine((Ipv4Addr::from(part::<4>(&bytes, 4)), port).into()),
            libc::AF_INET6 => {
                Address::Machine((Ipv6Addr::from(part::<16>(&bytes, 8)), port).into())
            }
            libc::AF_UNIX if bytes[2] != 0 => Address::File(up_to_nul(&bytes[2..])),
            _ => Address::Other,
        })
    }

    /// Where `path` leads from the descriptor `folder`. It is `None` for a file that has no name any more.
    pub fn place(&self, folder: i32, path: &Path, follow: Follow) -> io::Result<Option<PathBuf>> {
        let thread = Some(self.thread);
        let own = if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") };
        // A last slash makes some calls follow a link, and the others fail.
        let follow = if path.as_os_str().as_bytes().ends_with(b"/") { Follow::All } else { follow };
        let place = if path.is_absolute() {
            resolve(path, follow, thread)
        } else {
            resolve_from(
                fs::read_link(format!("/proc/{}/{own}", self.thread))?,
                path,
                follow,
                thread,
            )
        };
        let is_deleted = place.as_os_str().as_bytes().ends_with(b" (deleted)")
            && place.symlink_metadata().is_err();
        // The descriptor of a pipe or a socket reads as `pipe:[1]`.
        Ok((place.is_absolute() && !is_deleted).then_some(place))
    }

    /// Whether it was started with the variable `name`, or descends from a process that was.
    pub fn has_variable(&self, name: &str) -> bool {
        let parent = |id: &u32| {
            let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
            status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
        };
        let start = format!("{name}=");
        std::iter::successors(Some(self.thread), parent)
            .take_while(|id| *id != std::process::id())
            .any(|id| {
                let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
                variables
                    .split(|byte| *byte == 0)
                    .any(|variable| variable.starts_with(start.as_bytes()))
            })
    }
}

fn up_to_nul(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(&bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]).into()
}

fn part<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[start + index])
}
