//! Calls the hooks that a dialect asks for, in a case's workspace.

use std::time::{Duration, Instant};
use std::{panic, thread};

use crate::hooks::{
    AgentKind, Call, Caller, Event, Firing, HookOutcome, HookSession, Intent, Post, Reply,
    Response, Scene,
};
use crate::outcome::Fault;
use crate::plan::{Case, Suite};
use crate::workspace::{Ending, Env, Executor, Launch, Stream};

/// An event whose scene is set.
pub struct Prepared<'a> {
    executor: &'a Executor<'a>,
    session: Box<dyn HookSession + 'a>,
    event: Event,
    /// All the agents that the case is for.
    agents: &'a [AgentKind],
}

pub struct Fired {
    pub outcome: HookOutcome,
    pub stdout: String,
    /// Set if a hook was ended by the case's time limit, where the agent would have waited.
    pub cut_short: Option<Ending>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        executor: &'a Executor<'a>,
        case: &'a Case,
        firing: &'a Firing,
    ) -> Result<Self, Fault> {
        let session = case.dialect.open(scene(executor, &case.suite, firing))?;
        Ok(Self { executor, session, event: firing.event, agents: &case.agents })
    }

    pub fn fire(&self) -> Result<Fired, Fault> {
        let mut calls =
            Calls { executor: self.executor, replies: Vec::new(), cut_short: None, fault: None };
        let outcome = self.session.fire(&mut calls);
        if let Some(fault) = calls.fault {
            return Err(fault);
        }
        let mut outcome = outcome?;
        self.advise(&calls.replies, &mut outcome);
        let stdout = calls.replies.iter().map(|reply| reply.stdout.as_str()).collect();
        Ok(Fired { outcome, stdout, cut_short: calls.cut_short })
    }

    /// Claude Code's own account of a lost answer is all that a suite for it alone needs.
    fn advise(&self, replies: &[Reply], outcome: &mut HookOutcome) {
        let lost = replies.iter().find_map(|reply| Intent::lost(self.event, reply, outcome));
        if let Some((intent, flaw)) = lost.zip(outcome.flaws.last_mut())
            && self.agents != [AgentKind::ClaudeCode]
        {
            flaw.why = format!("{}; {}", flaw.why, intent.advice(self.event, self.agents));
        }
    }
}

pub(super) fn scene<'a>(
    executor: &'a Executor<'a>,
    suite: &'a Suite,
    firing: &'a Firing,
) -> Scene<'a> {
    static NO_VARIABLES: Env = Env::new();
    let settings = suite.profile.as_ref().map(|profile| &profile.hook);
    Scene {
        workspace: executor.workspace(),
        firing,
        env: settings.map_or(&NO_VARIABLES, |settings| &settings.env),
        inherited: executor.variables(),
        session_id: settings.and_then(|settings| settings.session.as_deref()),
        must_be_silent: settings.is_some_and(|settings| settings.silent),
    }
}

/// Keeps what matters to the case, and not to the agent, of the calls that it makes.
struct Calls<'a> {
    executor: &'a Executor<'a>,
    replies: Vec<Reply>,
    cut_short: Option<Ending>,
    fault: Option<Fault>,
}

impl Caller for Calls<'_> {
    fn call(&mut self, calls: &[Call]) -> Vec<Reply> {
        let replies = make_all(self.executor, calls);
        for (call, reply) in calls.iter().zip(&replies) {
            self.replies.push(reply.clone());
            match reply.ending {
                Ok(Ending::Cancelled) => self.fault = Some(Fault::Interrupted),
                Ok(ending @ Ending::Flooded(_)) => self.fault = Some(Fault::Ended(ending)),
                Ok(ending @ Ending::TimedOut(limit)) if own_limit(call) != Some(limit) => {
                    self.cut_short = Some(ending);
                }
                _ => {}
            }
        }
        replies
    }
}

fn own_limit(call: &Call) -> Option<Duration> {
    match call {
        Call::Process(launch) => launch.timeout,
        Call::Post(post) => post.timeout,
        Call::Given(_) => None,
    }
}

fn make_all(executor: &Executor<'_>, calls: &[Call]) -> Vec<Reply> {
    if let [only] = calls {
        return vec![make(executor, only)];
    }
    thread::scope(|scope| {
        let threads: Vec<_> =
            calls.iter().map(|call| scope.spawn(|| make(executor, call))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|reply| reply.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

fn make(executor: &Executor<'_>, call: &Call) -> Reply {
    let limit = own_limit(call).map_or(executor.timeout(), |own| own.min(executor.timeout()));
    match call {
        Call::Process(launch) => run(executor, Launch { timeout: Some(limit), ..launch.clone() }),
        Call::Post(post) => send(post, limit),
        Call::Given(reply) => reply.clone(),
    }
}

fn run(executor: &Executor<'_>, launch: Launch) -> Reply {
    match executor.run(launch) {
        Ok(ran) => Reply {
            ending: Ok(ran.output.ending),
            stdout: ran.output.text(Stream::Stdout),
            stderr: ran.output.text(Stream::Stderr),
            elapsed: ran.output.elapsed,
            has_strays: !ran.output.strays.is_empty(),
        },
        Err(error) => Reply::unstarted(error.to_string()),
    }
}

fn send(post: &Post, limit: Duration) -> Reply {
    let start = Instant::now();
    // A proxy or a redirect could lead off this machine.
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    let agent = config.http_status_as_error(false).timeout_global(Some(limit)).build().new_agent();
    let request = agent.post(&post.url).content_type("application/json");
    let request =
        post.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    let response = request.send(&post.body).and_then(|mut response| {
        Ok(Response {
            status: response.status().as_u16(),
            body: response.body_mut().read_to_string()?,
        })
    });
    let reply = match response {
        Ok(response) => Reply::served(response),
        Err(ureq::Error::Timeout(_)) => {
            Reply { ending: Ok(Ending::TimedOut(limit)), ..Reply::printed(String::new()) }
        }
        Err(error) => Reply::unstarted(format!("its server gave no answer ({error})")),
    };
    Reply { elapsed: start.elapsed(), ..reply }
}
