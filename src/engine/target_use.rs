//! Whether the target's program was run at all. `--bin` means nothing if no command uses it.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Trial;
use crate::case::Case;
use crate::checks::Action;
use crate::workspace::{Layout, LinkWatch};

#[derive(Default)]
pub struct TargetUse {
    /// A command ran it, or may have.
    was_used: AtomicBool,
    was_watched: AtomicBool,
    /// A check, a fix or a context did without it.
    was_missed: AtomicBool,
}

impl TargetUse {
    /// Watches the program's name on the workspace's PATH, until some case has used it.
    pub fn watch(&self, case: &Case, layout: &Layout) -> Option<LinkWatch> {
        let profile = case.suite.profile.as_ref().filter(|_| !self.was_used.load(Relaxed))?;
        Some(LinkWatch::start(layout.bin().join(&profile.name)))
    }

    pub fn note(&self, case: &Case, trial: &Trial, watch: &LinkWatch) {
        let Some(profile) = &case.suite.profile else { return };
        let Some(path) = profile.bin.as_deref().and_then(Path::to_str) else { return };
        let words = trial.commands.iter().flat_map(|command| {
            command.program.to_str().into_iter().chain(command.args.iter().map(String::as_str))
        });
        let variables = case.setup.env.values().chain(profile.hook.env.values());
        let real = Path::new(path).canonicalize().ok();
        let is_it = |word: &str| {
            word.contains(path)
                || (word.starts_with('/') && Path::new(word).canonicalize().ok() == real)
        };
        if words.chain(variables.map(String::as_str)).any(is_it) || !watch.is_unfollowed() {
            self.was_used.store(true, Relaxed);
        }
        self.was_watched.store(true, Relaxed);
        let lints = case.blocks().any(|block| {
            matches!(block.action, Action::Check(_) | Action::Fix(..) | Action::Context(_))
        });
        self.was_missed.fetch_or(lints, Relaxed);
    }

    /// In a part of a suite, every hook may well return before it needs the program.
    pub fn is_unused(&self, is_whole: bool) -> bool {
        let was_due = if is_whole { &self.was_watched } else { &self.was_missed };
        was_due.load(Relaxed) && !self.was_used.load(Relaxed)
    }
}
