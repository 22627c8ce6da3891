//! Lets rows that want the same command wait for each other.
//!
//! Each row is carried out as always, on a thread of its own, and stops wherever it would start a
//! process. Only a few of the threads run at a time, and none beside the process, so a batch counts as one job.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, mpsc};
use std::thread;

use parking_lot::Mutex;

use super::admission::Admitted;
use super::workspace::{BatchWorkspace, RowProject};
use crate::engine::{Engine, Trial};
use crate::workspace::{CaseTurn, Ending, Launch, Output, Proxy};

/// How many rows go on side by side. One by one, a core idles at each change of thread.
/// This many need no more open files than the command that they wait for.
const AT_ONCE: usize = 4;

/// Why a row's thread has stopped.
enum Pause {
    Asks(Launch, PathBuf),
    Done(Trial),
}

/// The row's end of the line.
struct RowProxy {
    pauses: Sender<Pause>,
    answers: Mutex<Receiver<Output>>,
}

impl Proxy for RowProxy {
    fn run(&self, launch: &Launch, project: &Path) -> Output {
        let asked = self.pauses.send(Pause::Asks(launch.clone(), project.to_owned()));
        asked.ok().and_then(|()| self.answers.lock().recv().ok()).unwrap_or_else(Output::cancelled)
    }
}

/// Commands are run in this order, which is that of a row's own, so that few starts are needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    CheckForFindings,
    /// Of files that should be clean.
    CheckBeforeFix,
    Fix,
    /// Of files that were fixed, or should be clean and have no fix to wait for.
    LastCheck,
}

struct Member<'a> {
    row: &'a Admitted<'a>,
    pauses: Receiver<Pause>,
    answers: Sender<Output>,
    pause: Option<Pause>,
    is_first_pause: bool,
}

impl Member<'_> {
    /// What it waits for, with its own file left out of the command.
    fn wanted(&self) -> Option<(Purpose, Launch)> {
        let Some(Pause::Asks(launch, _)) = &self.pause else { return None };
        let purpose = match (self.row.is_fix(launch), self.is_first_pause) {
            (true, _) => Purpose::Fix,
            (false, true) if self.row.expects_findings() => Purpose::CheckForFindings,
            (false, true) if self.row.has_fix() => Purpose::CheckBeforeFix,
            (false, _) => Purpose::LastCheck,
        };
        let (mut command, path) = (launch.clone(), self.row.path.to_string());
        command.args.iter_mut().filter(|arg| **arg == path).for_each(String::clear);
        Some((purpose, command))
    }

    fn request(&self) -> Option<(&Launch, RowProject<'_>)> {
        let Some(Pause::Asks(launch, project)) = &self.pause else { return None };
        Some((
            launch,
            RowProject { project, path: self.row.path, has_config: self.row.has_config() },
        ))
    }
}

/// Lets each member go on with its output, until it pauses again.
fn answer(mut answers: Vec<(&mut Member<'_>, Output)>) {
    while !answers.is_empty() {
        let some = answers.drain(..answers.len().min(AT_ONCE));
        let woken = some.map(|(member, output)| {
            // A line that is dead shows in the pause.
            let _ = member.answers.send(output);
            member
        });
        for member in Vec::from_iter(woken) {
            member.pause = member.pauses.recv().ok();
            member.is_first_pause = false;
        }
    }
}

/// The trial of each row, if it came to an end.
pub fn run_rows<'r>(
    engine: &Engine,
    turn: &Arc<CaseTurn>,
    shared: &BatchWorkspace<'_>,
    rows: &[&'r Admitted<'r>],
) -> Vec<Option<Trial>> {
    thread::scope(|scope| {
        let start = |&row: &&'r Admitted<'r>| {
            let ((say, pauses), (answers, heard)) = (mpsc::channel(), mpsc::channel());
            let proxy = RowProxy { pauses: say, answers: Mutex::new(heard) };
            // Without a thread the line is dead, and the row runs alone later.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                let trial = engine.execute_by(row.case, row.bare.as_ref(), turn, &proxy);
                let _ = proxy.pauses.send(Pause::Done(trial));
            });
            Member { row, pause: None, pauses, answers, is_first_pause: true }
        };
        let mut members = Vec::new();
        for some in rows.chunks(AT_ONCE) {
            for member in Vec::from_iter(some.iter().map(start)) {
                members.push(Member { pause: member.pauses.recv().ok(), ..member });
            }
        }
        while let Some(wanted) =
            members.iter().filter_map(Member::wanted).min_by_key(|(purpose, _)| *purpose)
        {
            let alike =
                members.iter_mut().filter(|member| member.wanted().as_ref() == Some(&wanted));
            serve(shared, alike.collect(), wanted.0);
        }
        let trial = |member: Member<'_>| match member.pause {
            Some(Pause::Done(trial)) => Some(trial),
            _ => None,
        };
        members.into_iter().map(trial).collect()
    })
}

fn serve(shared: &BatchWorkspace<'_>, members: Vec<&mut Member<'_>>, purpose: Purpose) {
    let (launches, projects): (Vec<_>, Vec<_>) =
        members.iter().filter_map(|member| member.request()).unzip();
    let check =
        members[0].row.case.suite.profile.as_ref().and_then(|profile| profile.check.as_ref());
    let report = check.filter(|_| purpose != Purpose::Fix).map(|check| &check.report);
    let Some(shares) = shared.run(launches[0], &projects, report) else {
        return answer(members.into_iter().map(|member| (member, Output::cancelled())).collect());
    };
    // The exit code is owed to the files with findings. The others are asked about again, for their own.
    let is_mixed =
        shares.iter().any(|share| share.has_findings && share.output.ending != Ending::Exited(0));
    let (mut again, mut answers) = (Vec::new(), Vec::new());
    for (member, share) in members.into_iter().zip(shares) {
        if is_mixed && !share.has_findings {
            again.push(member);
        } else {
            answers.push((member, share.output));
        }
    }
    answer(answers);
    if !again.is_empty() {
        serve(shared, again, purpose);
    }
}
