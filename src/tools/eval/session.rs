//! Paid sessions, within a budget for each and one for all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use cli::{Live, Recording};

use super::budget::{Budget, Cost};
use crate::agents::Program;
use crate::agents::claude_code::cli;
use crate::agents::hooks::Installation;
use crate::agents::replay::Script;
use crate::gate::Fault;
use crate::workspace::{Executor, Secrets};

/// The variable that names the API, if it is not Anthropic's own.
pub const ENDPOINT: &str = "ANTHROPIC_BASE_URL";

#[derive(Clone, Debug)]
pub struct Settings {
    pub budget_usd: f64,
    pub total_budget_usd: f64,
    pub timeout: Duration,
    pub model: Option<String>,
    pub judge_model: String,
    pub credentials: Secrets,
    /// How many times in all a session is tried that dies on infrastructure.
    pub attempts: usize,
}

/// The one way to start a paid session.
pub struct Spender<'a> {
    /// `None` where nothing is to be spent.
    agent: Option<&'a Program>,
    pub settings: &'a Settings,
    total: Budget,
    is_unauthorized: AtomicBool,
}

impl<'a> Spender<'a> {
    pub fn new(agent: Option<&'a Program>, settings: &'a Settings) -> Self {
        Self {
            agent,
            settings,
            total: Budget::new(Some(settings.total_budget_usd)),
            is_unauthorized: AtomicBool::new(false),
        }
    }

    pub fn spent(&self) -> Cost {
        self.total.spent()
    }

    /// A trial's session, as the settings have it.
    pub fn trial(&self) -> Live {
        let Settings { budget_usd, timeout, model, credentials, .. } = self.settings.clone();
        Live { credentials, model, budget_usd, timeout, flags: Vec::new() }
    }

    /// The session is paid from the total, and from the budget of the eval that it is for.
    pub fn play(
        &self,
        executor: &Executor<'_>,
        installed: &Installation,
        script: &Script,
        live: &Live,
        budget: &Budget,
    ) -> Result<Recording, Fault> {
        let agent = self.agent.ok_or(Fault::NoAgent)?;
        let own = budget.reserve(live.budget_usd).ok_or(Fault::OverOwnBudget)?;
        let granted = self.total.reserve(own.usd).ok_or(Fault::OverBudget)?;
        if self.is_unauthorized.load(Ordering::Relaxed) {
            return Err(Fault::Unauthorized);
        }
        let budget_usd = granted.usd;
        let played = cli::live(
            &agent.executable,
            executor,
            installed,
            script,
            &Live { budget_usd, ..live.clone() },
        );
        let told = played.as_ref().ok().filter(|played| !played.stream.result().is_null());
        let cost = Cost {
            usd: told.map_or(budget_usd, |played| played.stream.usage().cost_usd),
            is_estimate: told.is_none(),
        };
        own.settle(cost);
        granted.settle(cost);
        let mut played = played?;
        self.is_unauthorized.fetch_or(played.stream.is_unauthorized(), Ordering::Relaxed);
        if played.stream.ran_out() && budget_usd < live.budget_usd {
            played.stream.cut_short("too little of the total budget was left for it");
        }
        Ok(played)
    }
}

/// Does `session` until it ends in something other than a breakdown, or has had its attempts. It
/// is told the attempt's number, from 1.
pub fn with_retries<T>(
    attempts: usize,
    mut session: impl FnMut(usize) -> Result<T, Fault>,
) -> Result<T, Fault> {
    for attempt in 1..attempts {
        match session(attempt) {
            Err(Fault::Agent(_)) => {}
            ended => return ended,
        }
    }
    session(attempts)
}
