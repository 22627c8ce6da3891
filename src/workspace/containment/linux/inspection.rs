//! Puts a held call to the guard, as the paths and addresses that it is about.

use std::io;
use std::path::Path;

use rustix::io::Errno;

use super::super::Attempt;
use super::super::guard::{Deed, Guard, Ruling};
use super::super::resolve::Follow;
use super::caller::{Address, Caller};
use super::calls;
use super::calls::{LastLink, Named, Shape};
use super::kernel::HeldCall;

struct Inspection<'a> {
    guard: &'a Guard,
    caller: Caller,
    args: [u64; 6],
}

/// A call that cannot be read never goes ahead.
pub fn rule_on(call: &HeldCall, guard: &Guard) -> Ruling {
    let shape = calls::all().find(|(number, _)| *number == call.number).map(|(_, shape)| shape);
    let ruling = Caller::of(call.thread).and_then(|caller| {
        shape.map_or(Ok(Ruling::Allow), |shape| {
            Inspection { guard, caller, args: call.args }.call(shape)
        })
    });
    ruling.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => {
            let name = std::fs::read_to_string(format!("/proc/{}/comm", call.thread));
            guard.refuse(Attempt::Unseen(name.unwrap_or_default().trim().to_owned()))
        }
        io::ErrorKind::NotFound => Ruling::Fail(Errno::BADF),
        _ => Ruling::Fail(Errno::FAULT),
    })
}

impl Inspection<'_> {
    fn call(&self, shape: Shape) -> io::Result<Ruling> {
        let args = self.args;
        match shape {
            Shape::Open(named, flags) => self.open(named, args[flags] as i32),
            Shape::OpenHow => self.open(Named::At(0), self.caller.number_at(args[2])? as i32),
            Shape::Files(files) => first_objection(
                files
                    .iter()
                    .map(|(deed, named, link)| self.file(*deed, *named, self.follow(*link))),
            ),
            Shape::Request => self.file(Deed::Restamp, Named::Descriptor, Follow::AllButLast),
            Shape::Address(at) => self.send(args[at], args[at + 1]),
            Shape::Bind => match self.caller.address_at(args[1], args[2])? {
                Address::File(path) => Ok(
                    match self.path(Deed::Create, libc::AT_FDCWD, &path, Follow::AllButLast)? {
                        Ruling::Fail(Errno::EXIST) => Ruling::Fail(Errno::ADDRINUSE),
                        ruling => ruling,
                    },
                ),
                Address::Machine(_) | Address::Other => Ok(Ruling::Allow),
            },
            Shape::Message => self.message(args[1]),
            Shape::Messages => {
                let count = (args[2] as u32).min(libc::UIO_MAXIOV as u32);
                let starts = (args[1]..).step_by(size_of::<libc::mmsghdr>()).take(count as usize);
                first_objection(starts.map(|start| self.message(start)))
            }
        }
    }

    fn open(&self, named: Named, flags: i32) -> io::Result<Ruling> {
        let has = |flag: i32| flags & flag == flag;
        let writes = flags & (libc::O_WRONLY | libc::O_RDWR | libc::O_TRUNC) != 0;
        let deed = match (has(libc::O_CREAT), writes) {
            _ if has(libc::O_PATH) => return Ok(Ruling::Allow),
            _ if has(libc::O_TMPFILE) => Deed::CreateInside,
            (true, _) if has(libc::O_EXCL) => Deed::Create,
            (true, true) => Deed::WriteOrCreate,
            (true, false) => Deed::Touch,
            (false, true) => Deed::Write,
            (false, false) => return Ok(Ruling::Allow),
        };
        let keeps_link = deed == Deed::Create || has(libc::O_NOFOLLOW);
        self.file(deed, named, if keeps_link { Follow::AllButLast } else { Follow::All })
    }

    fn follow(&self, link: LastLink) -> Follow {
        let has = |at: usize, flag: i32| self.args[at] as i32 & flag != 0;
        let follows = match link {
            LastLink::Followed => true,
            LastLink::Kept => false,
            LastLink::FollowedUnless(at) => !has(at, libc::AT_SYMLINK_NOFOLLOW),
            LastLink::FollowedIf(at) => has(at, libc::AT_SYMLINK_FOLLOW),
        };
        if follows { Follow::All } else { Follow::AllButLast }
    }

    fn file(&self, deed: Deed, named: Named, follow: Follow) -> io::Result<Ruling> {
        let (folder, pointer) = match named {
            Named::Path(at) => (libc::AT_FDCWD, self.args[at]),
            Named::At(at) => (self.args[at] as i32, self.args[at + 1]),
            Named::Descriptor => (self.args[0] as i32, 0),
        };
        self.path(deed, folder, &self.caller.text_at(pointer)?, follow)
    }

    fn path(&self, deed: Deed, folder: i32, path: &Path, follow: Follow) -> io::Result<Ruling> {
        let place = self.caller.place(folder, path, follow)?;
        Ok(place.map_or(Ruling::Allow, |place| self.guard.rule_on_path(deed, &place)))
    }

    /// A message starts with a pointer to its address, and the length of that.
    fn message(&self, start: u64) -> io::Result<Ruling> {
        self.send(self.caller.number_at(start)?, self.caller.number_at(start.saturating_add(8))?)
    }

    fn send(&self, pointer: u64, length: u64) -> io::Result<Ruling> {
        Ok(match self.caller.address_at(pointer, length)? {
            Address::Machine(address) => {
                self.guard.rule_on_address(address, |name| self.caller.has_variable(name))
            }
            Address::File(_) | Address::Other => Ruling::Allow,
        })
    }
}

fn first_objection(mut rulings: impl Iterator<Item = io::Result<Ruling>>) -> io::Result<Ruling> {
    rulings.find(|ruling| !matches!(ruling, Ok(Ruling::Allow))).unwrap_or(Ok(Ruling::Allow))
}
