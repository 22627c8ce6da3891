//! A progress bar, shown only on a terminal.

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use crate::report;
use crate::report::data::CaseReport;

pub struct Progress {
    bar: ProgressBar,
    red: AtomicUsize,
    replayed: AtomicUsize,
}

impl Progress {
    /// Counts `done` more, and says what is going on.
    pub fn advance(&self, done: u64, what: &str) {
        self.bar.inc(done);
        if !self.bar.is_hidden() {
            self.bar.set_message(report::line(what));
        }
    }

    pub fn expect(&self, total: usize) {
        self.bar.set_length(total as u64);
    }

    pub fn new(cases: usize) -> Self {
        let bar = ProgressBar::new(cases as u64).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}")
        {
            bar.set_style(style.progress_chars("=> "));
            bar.tick();
        }
        Self { bar, red: AtomicUsize::new(0), replayed: AtomicUsize::new(0) }
    }

    /// Shows each of the case's commands with its time, above the bar.
    pub fn show_commands(&self, case: &CaseReport) {
        let heading = format!("{}: {}\n", report::line(&case.name), case.status);
        self.bar.suspend(|| console::err(&(heading + &report::commands(case, false))));
    }

    /// `None` is a case that was left out.
    pub fn finished(&self, case: Option<&CaseReport>) {
        self.bar.inc(1);
        let Some(case) = case else { return };
        if self.bar.is_hidden() {
            return;
        }
        let is_red = usize::from(case.status.is_red());
        let red = self.red.fetch_add(is_red, Ordering::Relaxed) + is_red;
        let its_replays = case.replays.map_or(0, |replays| replays.replayed);
        let replayed = self.replayed.fetch_add(its_replays, Ordering::Relaxed) + its_replays;
        let counts =
            [(red, "red"), (replayed, "replayed")].into_iter().filter(|(count, _)| *count > 0);
        let so_far: String = counts.map(|(count, what)| format!("({count} {what}) ")).collect();
        self.bar.set_message(format!("{so_far}{}", report::line(&case.name)));
    }
}
