//! The arguments of the commands that can spend money.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::selection::parse_timeout;
use super::{Failure, console};
use crate::base::diagnostic::{Diagnostic, tidy};
use crate::case::spec::eval::Eval;
use crate::tools::eval::{ENDPOINT, Settings};
use crate::workspace::{Host, Secrets};

const KEYS: [&str; 3] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];

#[derive(clap::Args)]
#[command(next_help_heading = "Spending")]
pub struct Spending {
    /// The Claude Code program
    #[arg(long, value_name = "PATH", env = "GATEPROOF_AGENT", default_value = "claude")]
    pub agent: PathBuf,
    /// Trials for each case or query [default: 3]
    #[arg(long, value_name = "N", env = "GATEPROOF_TRIALS")]
    pub trials: Option<NonZeroUsize>,
    /// How many times a trial is played again after it died [default: 1]
    #[arg(long, value_name = "N", env = "GATEPROOF_RETRIES")]
    retries: Option<u8>,
    /// How many sessions run at once [default: 4]
    #[arg(short, long, value_name = "N", env = "GATEPROOF_JOBS")]
    jobs: Option<NonZeroUsize>,
    /// The most that one trial may cost, in US dollars [default: 0.50]
    #[arg(long, value_name = "USD", env = "GATEPROOF_BUDGET", value_parser = parse_dollars)]
    budget: Option<f64>,
    /// The most that the whole run may cost [default: 20]
    #[arg(long, value_name = "USD", env = "GATEPROOF_TOTAL_BUDGET", value_parser = parse_dollars)]
    total_budget: Option<f64>,
    /// The limit for one trial [default: 10m]
    #[arg(long, value_name = "TIME", env = "GATEPROOF_TRIAL_TIMEOUT", value_parser = parse_timeout)]
    trial_timeout: Option<Duration>,
    /// The agent's model [default: Claude Code's]
    #[arg(long, env = "GATEPROOF_MODEL")]
    model: Option<String>,
    /// Where the trials and the history are kept [default: .evals in the suite]
    #[arg(long, value_name = "DIR", env = "GATEPROOF_RESULTS", help_heading = "Output")]
    results: Option<PathBuf>,
}

impl Spending {
    pub fn results(&self, suite: &Path) -> PathBuf {
        self.results.clone().unwrap_or_else(|| tidy(&suite.join(".evals")))
    }

    /// The flags that a rerun needs in order to be the same run, and to cost no more.
    pub fn flags(&self) -> Vec<(&'static str, Option<String>)> {
        let shown = |path: &PathBuf| path.display().to_string();
        vec![
            ("agent", Some(shown(&self.agent)).filter(|agent| agent != "claude")),
            ("trials", self.trials.map(|trials| trials.to_string())),
            ("retries", self.retries.map(|retries| retries.to_string())),
            ("budget", self.budget.map(|usd| usd.to_string())),
            ("total-budget", self.total_budget.map(|usd| usd.to_string())),
            ("model", self.model.clone()),
            ("results", self.results.as_ref().map(shown)),
        ]
    }

    pub fn trials(&self, written: &Eval) -> usize {
        self.trials.map(NonZeroUsize::get).or(written.trials).unwrap_or(3).max(1)
    }

    pub fn budget(&self, written: Option<f64>) -> f64 {
        self.budget.or(written).unwrap_or(0.5)
    }

    pub fn jobs(&self, written: &Eval) -> Option<NonZeroUsize> {
        self.jobs.or(NonZeroUsize::new(written.jobs.unwrap_or(4)))
    }

    pub fn settings(&self, written: &Eval, judge_model: Option<&str>, host: &Host) -> Settings {
        let names = KEYS
            .into_iter()
            .chain([ENDPOINT])
            .chain(written.credentials.iter().map(|name| name.as_str()));
        Settings {
            attempts: 1 + usize::from(self.retries.or(written.retries).unwrap_or(1)),
            budget_usd: self.budget(written.budget),
            total_budget_usd: self.total_budget.or(written.total_budget).unwrap_or(20.0),
            timeout: self
                .trial_timeout
                .or(written.trial_timeout.map(|timeout| timeout.0))
                .unwrap_or(Duration::from_secs(600)),
            model: self.model.clone().or_else(|| Some(written.model.as_ref()?.value.clone())),
            judge_model: judge_model
                .or(written.judge_model.as_ref().map(|model| model.as_str()))
                .unwrap_or("claude-haiku-4-5")
                .to_owned(),
            credentials: Secrets(
                names
                    .filter_map(|name| {
                        Some((name.to_owned(), host.var(name)?.to_str()?.to_owned()))
                    })
                    .collect(),
            ),
        }
    }
}

/// Says what the run can cost, and refuses one that has nothing to pay with.
pub fn announce(work: &str, ceiling: f64, settings: &Settings) -> Result<(), Failure> {
    let ceiling = ceiling.min(settings.total_budget_usd);
    if ceiling > 0.0 && settings.credentials.0.keys().all(|name| name == ENDPOINT) {
        let help = format!(
            "set one of {}, or name others under `eval.credentials`; each trial has a fresh HOME, so a login does not reach it",
            KEYS.join(", ")
        );
        return Err(Diagnostic::new("there are no credentials for the model").help(help).into());
    }
    console::err(&format!(
        "{work}: this can cost at most ${ceiling:.2}, plus one request for each session that reaches its budget.\n"
    ));
    Ok(())
}

fn parse_dollars(text: &str) -> Result<f64, &'static str> {
    text.trim_start_matches('$')
        .parse()
        .ok()
        .filter(|amount: &f64| amount.is_finite() && *amount > 0.0)
        .ok_or("write an amount above 0, such as 0.50")
}
