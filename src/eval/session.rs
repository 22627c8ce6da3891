//! Paid sessions, within a budget for each and one for all.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::agent::{Agent, Live, Played};
use crate::machine::{Machine, Secrets};
use crate::outcome::Fault;
use crate::plan::{Suite, Task};

/// A session that dies on infrastructure is tried this many times in all.
pub const ATTEMPTS: usize = 2;

/// The judge reads one transcript and writes a few lines.
pub const JUDGE_BUDGET_USD: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Settings {
    pub budget_usd: f64,
    pub total_budget_usd: f64,
    pub timeout: Duration,
    pub model: Option<String>,
    pub judge_model: String,
    pub credentials: Secrets,
}

#[derive(Default)]
struct Purse {
    spent: f64,
    /// The budgets of the sessions that are running.
    promised: Vec<f64>,
}

/// The one way to start a paid session.
pub struct Spender<'a> {
    /// `None` where nothing is to be spent.
    agent: Option<&'a Agent>,
    pub settings: &'a Settings,
    purse: Mutex<Purse>,
    settled: Condvar,
}

impl<'a> Spender<'a> {
    pub fn new(agent: Option<&'a Agent>, settings: &'a Settings) -> Self {
        Self { agent, settings, purse: Mutex::default(), settled: Condvar::new() }
    }

    pub fn ceiling(&self, trials: usize, judgements: usize) -> f64 {
        let each_once =
            trials as f64 * self.settings.budget_usd + judgements as f64 * JUDGE_BUDGET_USD;
        (each_once * ATTEMPTS as f64).min(self.settings.total_budget_usd)
    }

    pub fn spent(&self) -> f64 {
        self.purse.lock().spent
    }

    /// A trial's session, as the settings have it.
    pub fn trial(&self) -> Live {
        let Settings { budget_usd, timeout, model, credentials, .. } = self.settings.clone();
        Live { credentials, model, budget_usd, timeout, flags: Vec::new() }
    }

    pub fn play(
        &self,
        machine: &Machine<'_>,
        suite: Option<&Suite>,
        task: &Task,
        live: Live,
    ) -> Result<Played, Fault> {
        let agent = self.agent.ok_or(Fault::NoAgent)?;
        let budget_usd = self.promise(live.budget_usd).ok_or(Fault::OverBudget)?;
        let played = agent.live(machine, suite, task, &Live { budget_usd, ..live });
        let mut purse = self.purse.lock();
        // A session that told no cost may have used all that it was allowed.
        purse.spent += played.as_ref().map_or(budget_usd, |played| played.stream.usage().cost_usd);
        if let Some(own) = purse.promised.iter().position(|promised| *promised == budget_usd) {
            purse.promised.swap_remove(own);
        }
        self.settled.notify_all();
        played
    }

    /// Sets `wanted` aside, or what is left if that is less. While other sessions may yet hand
    /// some of theirs back, it waits for them.
    fn promise(&self, wanted: f64) -> Option<f64> {
        let left = |purse: &Purse| {
            self.settings.total_budget_usd - purse.spent - purse.promised.iter().sum::<f64>()
        };
        let mut purse = self.purse.lock();
        self.settled
            .wait_while(&mut purse, |purse| left(purse) < wanted && !purse.promised.is_empty());
        let granted = Some(wanted.min(left(&purse))).filter(|granted| *granted > 1e-6)?;
        purse.promised.push(granted);
        Some(granted)
    }
}

/// Does `session` until it ends in something other than a breakdown, or has had its attempts.
pub fn with_retries<T>(session: impl Fn() -> Result<T, Fault>) -> Result<T, Fault> {
    for _ in 1..ATTEMPTS {
        match session() {
            Err(Fault::Agent(_)) => {}
            ended => return ended,
        }
    }
    session()
}
