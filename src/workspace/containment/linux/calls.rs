//! The system calls that change a file or reach a machine, and where their arguments are.

use libc::c_long;

use super::super::guard::Deed;
use super::super::guard::Deed::{Create, CreateFolder, Link, Remove, Replace, Restamp, Write};

// These are newer than our `libc`, and have one number on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR`, the requests by which `chattr` works.
pub const FLAG_REQUESTS: [u32; 2] = [0x4008_6602, 0x401c_5820];

/// How a call names a file, by the indices of its arguments.
#[derive(Clone, Copy)]
pub enum Named {
    Path(usize),
    /// A folder's descriptor, with the path in the next argument.
    At(usize),
    /// The first argument is its descriptor.
    Descriptor,
}

/// Whether a call follows a link at the end of its path.
#[derive(Clone, Copy)]
pub enum LastLink {
    Followed,
    Kept,
    /// Followed, unless this argument has `AT_SYMLINK_NOFOLLOW`.
    FollowedUnless(usize),
    /// Followed if this argument has `AT_SYMLINK_FOLLOW`.
    FollowedIf(usize),
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// It is held up only if the flags in this argument ask for a change.
    Open(Named, usize),
    /// `openat2`, whose flags are in memory.
    OpenHow,
    Files(&'static [(Deed, Named, LastLink)]),
    /// The address is in this argument and its length in the next. Without one, it is not held up.
    Address(usize),
    /// `ioctl`, which is held up only for one of [`FLAG_REQUESTS`].
    Request,
    Bind,
    Message,
    Messages,
}

use LastLink::{Followed, FollowedIf, FollowedUnless, Kept};
use Named::{At, Descriptor, Path};
use Shape::Files;

const CALLS: &[(c_long, Shape)] = &[
    (libc::SYS_openat, Shape::Open(At(0), 2)),
    (libc::SYS_openat2, Shape::OpenHow),
    (libc::SYS_truncate, Files(&[(Write, Path(0), Followed)])),
    (libc::SYS_mkdirat, Files(&[(CreateFolder, At(0), Kept)])),
    (libc::SYS_mknodat, Files(&[(Create, At(0), Kept)])),
    (libc::SYS_symlinkat, Files(&[(Create, At(1), Kept)])),
    (libc::SYS_linkat, Files(&[(Link, At(0), FollowedIf(4)), (Create, At(2), Kept)])),
    (libc::SYS_unlinkat, Files(&[(Remove, At(0), Kept)])),
    (RENAMEAT, Files(&[(Remove, At(0), Kept), (Replace, At(2), Kept)])),
    (libc::SYS_renameat2, Files(&[(Remove, At(0), Kept), (Replace, At(2), Kept)])),
    (libc::SYS_fchmod, Files(&[(Restamp, Descriptor, Kept)])),
    (libc::SYS_fchmodat, Files(&[(Restamp, At(0), Followed)])),
    (FCHMODAT2, Files(&[(Restamp, At(0), FollowedUnless(3))])),
    (libc::SYS_fchown, Files(&[(Restamp, Descriptor, Kept)])),
    (libc::SYS_fchownat, Files(&[(Restamp, At(0), FollowedUnless(4))])),
    (libc::SYS_utimensat, Files(&[(Restamp, At(0), FollowedUnless(3))])),
    (libc::SYS_setxattr, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_lsetxattr, Files(&[(Restamp, Path(0), Kept)])),
    (libc::SYS_fsetxattr, Files(&[(Restamp, Descriptor, Kept)])),
    (SETXATTRAT, Files(&[(Restamp, At(0), FollowedUnless(2))])),
    (libc::SYS_removexattr, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_lremovexattr, Files(&[(Restamp, Path(0), Kept)])),
    (libc::SYS_fremovexattr, Files(&[(Restamp, Descriptor, Kept)])),
    (REMOVEXATTRAT, Files(&[(Restamp, At(0), FollowedUnless(2))])),
    (FILE_SETATTR, Files(&[(Restamp, At(0), FollowedUnless(4))])),
    (libc::SYS_ioctl, Shape::Request),
    (libc::SYS_connect, Shape::Address(1)),
    (libc::SYS_sendto, Shape::Address(4)),
    (libc::SYS_bind, Shape::Bind),
    (libc::SYS_sendmsg, Shape::Message),
    (libc::SYS_sendmmsg, Shape::Messages),
];

#[cfg(target_arch = "aarch64")]
const RENAMEAT: c_long = 38;
#[cfg(target_arch = "aarch64")]
const OLDER_CALLS: &[(c_long, Shape)] = &[];

#[cfg(target_arch = "x86_64")]
const RENAMEAT: c_long = libc::SYS_renameat;
#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[(c_long, Shape)] = &[
    (libc::SYS_open, Shape::Open(Path(0), 1)),
    (libc::SYS_creat, Files(&[(Deed::WriteOrCreate, Path(0), Followed)])),
    (libc::SYS_mkdir, Files(&[(CreateFolder, Path(0), Kept)])),
    (libc::SYS_mknod, Files(&[(Create, Path(0), Kept)])),
    (libc::SYS_symlink, Files(&[(Create, Path(1), Kept)])),
    (libc::SYS_link, Files(&[(Link, Path(0), Kept), (Create, Path(1), Kept)])),
    (libc::SYS_unlink, Files(&[(Remove, Path(0), Kept)])),
    (libc::SYS_rmdir, Files(&[(Remove, Path(0), Kept)])),
    (libc::SYS_rename, Files(&[(Remove, Path(0), Kept), (Replace, Path(1), Kept)])),
    (libc::SYS_chmod, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_chown, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_lchown, Files(&[(Restamp, Path(0), Kept)])),
    (libc::SYS_utime, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_utimes, Files(&[(Restamp, Path(0), Followed)])),
    (libc::SYS_futimesat, Files(&[(Restamp, At(0), Followed)])),
];

pub fn all() -> impl Iterator<Item = (c_long, Shape)> {
    CALLS.iter().chain(OLDER_CALLS).copied()
}
