//! The sandbox on Linux: a thread that starts commands, and whose restrictions they inherit.
//!
//! A seccomp filter holds up each call that could write or connect, until a second thread has put it
//! to the guard. Landlock, where the kernel has it, also refuses any write that the filter misses.
//! Neither needs a privilege or a namespace, and no other thread of ours is restricted.

mod caller;
mod calls;
mod filter;
mod handover;
mod inspection;
mod kernel;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::{fs, io, thread};

use handover::Asker;
use kernel::Listener;
use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};
use parking_lot::Mutex;
use rustix::io::Errno;
use rustix::process::{Pid, Signal, getpgid, kill_process_group};

use super::guard::{Guard, Ruling};

/// The first Linux that can let a held call go ahead, and tells when its last caller has gone.
const OLDEST_KERNEL: [u32; 2] = [5, 8];

/// What the thread that rules on calls shares with the sandbox's owner.
#[derive(Debug, Default)]
struct Post {
    guard: Option<Arc<Guard>>,
    /// A call was taken back before it could be ruled on.
    has_lost_a_call: bool,
}

#[derive(Debug)]
pub struct Sandbox {
    folders: Vec<PathBuf>,
    asker: Asker,
    post: Arc<Mutex<Post>>,
}

pub fn obstacle() -> Option<String> {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    let version =
        release.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse::<u32>().ok());
    let tracing = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    if version.lt(OLDEST_KERNEL) {
        Some(format!("that needs Linux 5.8, and this is {release}"))
    } else if fs::read_link("/proc/self").ok() != Some(std::process::id().to_string().into()) {
        Some("/proc does not show this process".to_owned())
    } else if matches!(tracing.trim(), "2" | "3") {
        Some("kernel.yama.ptrace_scope hides what a child does".to_owned())
    } else {
        Sandbox::new(Vec::new())
            .err()
            .map(|error| format!("seccomp's notifications are refused here: {error}"))
    }
}

impl Sandbox {
    /// Its commands can write only beneath `folders`, whatever a guard says.
    pub fn new(folders: Vec<PathBuf>) -> io::Result<Self> {
        let (asker, doer) = handover::pair()?;
        let ((installed, listener), own_folders) = (mpsc::channel(), folders.clone());
        thread::Builder::new().spawn(move || {
            // An older kernel does without this second line.
            let _ = limit_writes(&own_folders);
            let _ = installed.send(Listener::install(&filter::program()));
            // The numbers of the calls start anywhere, and this one shows where.
            make_a_held_call();
            doer.serve();
        })?;
        let (listener, post) = (listener.recv().map_err(io::Error::other)??, Arc::default());
        let own_post = Arc::clone(&post);
        thread::Builder::new().spawn(move || serve(&listener, &own_post))?;
        Ok(Self { folders, asker, post })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Says who rules on its commands from now on. With no guard, they can write nothing.
    pub fn put_under(&self, guard: Option<Arc<Guard>>) {
        *self.post.lock() = Post { guard, has_lost_a_call: false };
    }

    /// Whether a signal has interrupted a call while it waited for us, which may then have failed for that.
    pub fn has_lost_a_call(&mut self) -> bool {
        self.inside(make_a_held_call).is_ok() && self.post.lock().has_lost_a_call
    }

    /// Does `task` on the restricted thread.
    pub fn inside<T: Send + 'static>(
        &mut self,
        task: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        self.asker.ask(task)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.put_under(None);
    }
}

fn limit_writes(folders: &[PathBuf]) -> Result<(), RulesetError> {
    let (writes, of_files) =
        (AccessFs::from_write(ABI::V3), AccessFs::WriteFile | AccessFs::Truncate);
    Ruleset::default()
        // The first version forbids every move to another folder.
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::Refer)?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(writes)?
        .create()?
        .add_rules(path_beneath_rules(folders, writes))?
        .add_rules(path_beneath_rules(["/dev", "/proc"], of_files))?
        .restrict_self()
        .map(drop)
}

fn make_a_held_call() {
    let _ = fs::File::options().write(true).open("/dev/null");
}

fn serve(listener: &Listener, post: &Mutex<Post>) {
    let mut due = None;
    while let Some(call) = listener.receive() {
        let ruling = {
            let mut post = post.lock();
            post.has_lost_a_call |=
                due.replace(call.id.wrapping_add(1)).is_some_and(|due| due != call.id);
            post.guard.as_ref().map(|guard| inspection::rule_on(&call, guard))
        };
        if ruling == Some(Ruling::Stop) {
            // Each command leads a group of its own, so this is never ours.
            let group = Pid::from_raw(call.thread as i32).and_then(|id| getpgid(Some(id)).ok());
            let _ = group.map(|group| kill_process_group(group, Signal::KILL));
        }
        let failure = match ruling {
            Some(Ruling::Allow) => None,
            Some(Ruling::Fail(errno)) => Some(errno),
            Some(Ruling::Stop) | None => Some(Errno::ACCESS),
        };
        listener.answer(&call, failure);
    }
}
