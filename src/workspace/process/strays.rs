//! Finds and kills the processes that a command leaves behind.
//!
//! Only processes that our commands started are touched: members of a command's group, processes
//! whose HOME is in a workspace of ours, orphans that we adopted, and the descendants of those.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitOptions, kill_process, kill_process_group, test_kill_process_group, waitpgid,
    waitpid,
};

use super::Platform;
use crate::base::diagnostic::clip;

/// A killed process takes a moment to go, and may have forked meanwhile. We look this many times.
const ROUNDS: usize = 500;
const PAUSE: Duration = Duration::from_millis(2);

/// Kills the rest of a group whose leader has been reaped, and names what it found.
pub fn kill_group(group: Pid, platform: Platform) -> Vec<String> {
    if test_kill_process_group(group).is_err() {
        return Vec::new();
    }
    let killed = match platform {
        Platform::Linux => kill_until_gone(|process| process.group == group),
        Platform::Posix => vec!["the rest of a process group".to_owned()],
    };
    let _ = kill_process_group(group, Signal::KILL);
    while let Ok(Some(_)) = waitpgid(group, WaitOptions::NOHANG) {}
    killed
}

/// Kills what still runs for the workspace at `seed`, in whatever session.
pub fn kill_of_workspace(setup: &Path, adoption: Option<&Adoption>) -> Vec<String> {
    let adopted = adoption.and_then(Adoption::living).unwrap_or_default();
    let killed = kill_until_gone(|process| {
        process.has_home_in(setup) || (adopted.contains(&process.id) && process.works_in(setup))
    });
    adoption.map(Adoption::living);
    killed
}

/// Being a subreaper: orphans of our commands become children of our main thread.
#[derive(Debug)]
pub struct Adoption(());

impl Adoption {
    /// `None` where it is not possible, or where we were started with children that are not ours.
    #[cfg(target_os = "linux")]
    pub fn begin() -> Option<Self> {
        children_of_main_thread().filter(Vec::is_empty)?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .ok()
            .map(|()| Self(()))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn begin() -> Option<Self> {
        None
    }

    pub fn kill_all(&self) -> Vec<String> {
        let adopted = self.living().unwrap_or_default();
        if adopted.is_empty() {
            return Vec::new();
        }
        let us = rustix::process::getpid();
        let killed = kill_until_gone(|process| process.parent == Some(us));
        self.living();
        killed
    }

    /// Reaps the orphans that have ended, each by its id, and lists the others.
    pub fn living(&self) -> Option<Vec<Pid>> {
        let mut children = children_of_main_thread()?;
        children.retain(|&child| matches!(waitpid(Some(child), WaitOptions::NOHANG), Ok(None)));
        Some(children)
    }
}

fn children_of_main_thread() -> Option<Vec<Pid>> {
    let listed =
        fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id())).ok()?;
    Some(listed.split_whitespace().filter_map(parse_pid).collect())
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?)
}

/// Kills the chosen processes and their descendants until none is left.
fn kill_until_gone(is_chosen: impl Fn(&Process) -> bool) -> Vec<String> {
    let mut killed: Vec<(Pid, String)> = Vec::new();
    for _ in 0..ROUNDS {
        let (mut doomed, mut others): (Vec<_>, Vec<_>) = Process::all().partition(|process| {
            is_chosen(process) || killed.iter().any(|(id, _)| *id == process.id)
        });
        let mut next = 0;
        while let Some(parent) = doomed.get(next).map(|process| process.id) {
            doomed.extend(others.extract_if(.., |process| process.parent == Some(parent)));
            next += 1;
        }
        if doomed.is_empty() {
            break;
        }
        for process in doomed {
            if killed.iter().all(|(id, _)| *id != process.id) {
                killed.push((process.id, process.command()));
            }
            let _ = kill_process(process.id, Signal::KILL);
        }
        std::thread::sleep(PAUSE);
    }
    killed.into_iter().map(|(_, command)| command).collect()
}

/// A living process, as `/proc` describes it.
struct Process {
    id: Pid,
    parent: Option<Pid>,
    group: Pid,
}

impl Process {
    fn all() -> impl Iterator<Item = Self> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Self::read(parse_pid(entry.file_name().to_str()?)?))
    }

    fn read(id: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        // The name, in brackets, may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
        Some(Self { id, parent: parse_pid(fields.next()?), group: parse_pid(fields.next()?)? })
    }

    fn file(&self, name: &str) -> Vec<u8> {
        fs::read(format!("/proc/{}/{name}", self.id)).unwrap_or_default()
    }

    fn command(&self) -> String {
        let words = Some(self.file("cmdline"))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| self.file("comm"));
        format!("`{}`", clip(String::from_utf8_lossy(&words).replace('\0', " ").trim(), 100))
    }

    fn has_home_in(&self, setup: &Path) -> bool {
        self.file("environ").split(|&byte| byte == 0).any(|variable| {
            let folder =
                variable.strip_prefix(b"HOME=").or_else(|| variable.strip_prefix(b"TMPDIR="));
            folder.is_some_and(|folder| {
                Path::new(std::ffi::OsStr::from_bytes(folder)).starts_with(setup)
            })
        })
    }

    fn works_in(&self, setup: &Path) -> bool {
        fs::read_link(format!("/proc/{}/cwd", self.id)).is_ok_and(|cwd| cwd.starts_with(setup))
    }
}
