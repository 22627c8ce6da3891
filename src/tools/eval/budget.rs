//! Money that sessions draw on at the same time, and never overdraw.

use std::ops::Add;

use derive_more::Display;
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Display)]
#[display("{}${usd:.2}", if *is_estimate { "~" } else { "" })]
pub struct Cost {
    #[serde(rename = "cost_usd")]
    pub usd: f64,
    /// Some session did not tell its cost, and is counted at its whole budget.
    #[serde(rename = "cost_is_estimate", default)]
    pub is_estimate: bool,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { usd: self.usd + other.usd, is_estimate: self.is_estimate || other.is_estimate }
    }
}

pub struct Budget {
    pub limit_usd: f64,
    state: Mutex<State>,
    settled: Condvar,
}

#[derive(Default)]
struct State {
    spent: Cost,
    /// The budgets of the sessions that are running.
    reserved: Vec<f64>,
}

/// Money that is set aside for one session, until this is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget,
    pub usd: f64,
}

impl Budget {
    pub fn new(limit_usd: Option<f64>) -> Self {
        let limit_usd = limit_usd.unwrap_or(f64::INFINITY);
        Self { limit_usd, state: Mutex::default(), settled: Condvar::new() }
    }

    pub fn spent(&self) -> Cost {
        self.state.lock().spent
    }

    /// Sets `wanted` aside, or what is left if that is less. While other sessions may yet hand
    /// some of theirs back, it waits for them.
    pub fn reserve(&self, wanted: f64) -> Option<Reservation<'_>> {
        let left =
            |state: &State| self.limit_usd - state.spent.usd - state.reserved.iter().sum::<f64>();
        let mut state = self.state.lock();
        self.settled
            .wait_while(&mut state, |state| left(state) < wanted && !state.reserved.is_empty());
        let usd = Some(wanted.min(left(&state))).filter(|granted| *granted > 1e-6)?;
        state.reserved.push(usd);
        Some(Reservation { budget: self, usd })
    }
}

impl Reservation<'_> {
    pub fn settle(self, cost: Cost) {
        let mut state = self.budget.state.lock();
        state.spent = state.spent + cost;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut state = self.budget.state.lock();
        if let Some(own) = state.reserved.iter().position(|reserved| *reserved == self.usd) {
            state.reserved.swap_remove(own);
        }
        self.budget.settled.notify_all();
    }
}
