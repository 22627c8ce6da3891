//! Runs the hooks of an event, for any agent.

use std::{panic, thread};

use crate::hooks::{Firing, HookCommand, HookOutcome, HookSession, Reply, Scene};
use crate::machine::{Ending, Env, Launch, Machine, Stream};
use crate::outcome::Fault;
use crate::plan::Suite;

/// An event that is ready to fire: the edit is made and the session's files are in place, so
/// whatever changes from here on is the hooks' doing.
pub struct Prepared<'a> {
    machine: &'a Machine<'a>,
    session: Box<dyn HookSession + 'a>,
}

/// What came of one firing.
pub struct Fired {
    pub outcome: HookOutcome,
    /// What the hooks printed.
    pub stdout: String,
    /// A hook was ended by our own time limit, which the agent would have let it pass.
    pub cut_short: Option<Ending>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        machine: &'a Machine<'a>,
        suite: &'a Suite,
        firing: &'a Firing,
    ) -> Result<Self, Fault> {
        static NO_VARIABLES: Env = Env::new();
        let settings = suite.profile.as_ref().map(|profile| &profile.hook);
        let scene = Scene {
            workspace: machine.workspace(),
            firing,
            env: settings.map_or(&NO_VARIABLES, |settings| &settings.env),
            session_id: settings.and_then(|settings| settings.session.as_deref()),
            must_be_silent: settings.is_some_and(|settings| settings.silent),
        };
        Ok(Self { machine, session: suite.dialect.open(scene)? })
    }

    pub fn fire(&self) -> Result<Fired, Fault> {
        let dispatch = self.session.dispatch()?;
        let replies = run_all(self.machine, &dispatch.commands)?;
        let cut_short =
            dispatch.commands.iter().zip(&replies).find_map(|(hook, reply)| match reply.ending {
                Ok(ending @ Ending::TimedOut(limit)) if hook.launch.timeout != Some(limit) => {
                    Some(ending)
                }
                _ => None,
            });
        let stdout = replies.iter().map(|reply| reply.stdout.as_str()).collect();
        Ok(Fired { outcome: self.session.decide(dispatch, replies), stdout, cut_short })
    }
}

fn run_all(machine: &Machine<'_>, hooks: &[HookCommand]) -> Result<Vec<Reply>, Fault> {
    if let [only] = hooks {
        return Ok(vec![run(machine, only)?]);
    }
    thread::scope(|scope| {
        let threads: Vec<_> = hooks.iter().map(|hook| scope.spawn(|| run(machine, hook))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|reply| reply.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

fn run(machine: &Machine<'_>, hook: &HookCommand) -> Result<Reply, Fault> {
    let timeout = hook.launch.timeout.map(|own| own.min(machine.timeout()));
    let ran = match machine.run(Launch { timeout, ..hook.launch.clone() }) {
        Ok(ran) => ran,
        Err(error) => return Ok(Reply::unstarted(error.to_string())),
    };
    match ran.output.ending {
        Ending::Cancelled => Err(Fault::Interrupted),
        ending @ Ending::Flooded(_) => Err(Fault::Ended(ending)),
        ending => Ok(Reply {
            ending: Ok(ending),
            stdout: ran.output.text(Stream::Stdout),
            stderr: ran.output.text(Stream::Stderr),
            elapsed: ran.output.elapsed,
        }),
    }
}
