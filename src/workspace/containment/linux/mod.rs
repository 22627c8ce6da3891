//! The sandbox on Linux: a thread that starts commands, and whose restrictions they inherit.
//!
//! A seccomp filter holds up each call that could write or connect, until a second thread has put it
//! to the guard. Landlock, where the kernel has it, also refuses any write that the filter misses.
//! Neither needs a privilege or a namespace, and no other thread of ours is restricted.

mod caller;
mod calls;
mod filter;
mod inspection;
mod kernel;

use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::mpsc::{Sender, SyncSender};
use std::sync::{Arc, mpsc};
use std::{fs, io, thread};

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

type Started = io::Result<(Command, Child)>;
type Post = Arc<Mutex<Option<Arc<Guard>>>>;

#[derive(Debug)]
pub struct Sandbox {
    folders: Vec<PathBuf>,
    commands: Sender<(Command, SyncSender<Started>)>,
    guard: Post,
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
        let (commands, waiting) = mpsc::channel::<(Command, SyncSender<Started>)>();
        let ((installed, listener), own_folders) = (mpsc::channel(), folders.clone());
        thread::Builder::new().spawn(move || {
            // An older kernel does without this second line.
            let _ = limit_writes(&own_folders);
            let _ = installed.send(Listener::install(&filter::program()));
            for (mut command, started) in waiting {
                let _ = started.send(command.spawn().map(|child| (command, child)));
            }
        })?;
        let (listener, guard) = (listener.recv().map_err(io::Error::other)??, Post::default());
        let post = Arc::clone(&guard);
        thread::Builder::new().spawn(move || serve(&listener, &post))?;
        Ok(Self { folders, commands, guard })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Says who rules on its commands from now on. With no guard, they can write nothing.
    pub fn put_under(&self, guard: Option<Arc<Guard>>) {
        *self.guard.lock() = guard;
    }

    pub fn spawn(&self, command: Command) -> Started {
        let (started, answer) = mpsc::sync_channel(1);
        self.commands.send((command, started)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        answer.recv().map_err(io::Error::other)?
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

fn serve(listener: &Listener, guard: &Post) {
    while let Some(call) = listener.receive() {
        let ruling = guard.lock().as_ref().map(|guard| inspection::rule_on(&call, guard));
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
