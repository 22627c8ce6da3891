//! Doing the same again changes nothing.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::quoted;
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, broken, check, observed, summarise, untried};
use crate::checks::{
    Channel, Key, Law, Mismatch, Need, Observation, SecondRun, Surface, Switch, TextTest, tree_diff,
};
use crate::workspace::{Change, ChangeKind, TreePath};

pub const SWITCH: Switch = Switch {
    key: Key("converges"),
    summary: "Law: a second fix changes nothing.",
    surfaces: &[Surface::Fix],
    is_cause: false,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |site| Arc::new(Converges { stdout: Vec::new(), journal: site.journal() }),
};

/// Within this many rounds, the findings' own edits must come to rest.
pub const MOST_PASSES: usize = 10;

#[derive(Debug, Default)]
pub struct Converges {
    /// What the second run prints.
    pub stdout: Vec<TextTest>,
    /// Folders that are compared by the names of their entries alone.
    pub journal: Vec<TreePath>,
}

impl Law for Converges {
    fn statement(&self) -> Cow<'static, str> {
        "a second run changes nothing".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        self.journal.iter().map(Need::File).chain([Need::Changes, Need::SecondRun]).collect()
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        if let Some(said) = &seen.loops {
            return broken(format!("the gate says that its fixes loop: {}", quoted(said)));
        }
        if let Some(path) = &seen.gone {
            return untried(format!("`{path}` is gone, so it cannot be fixed again"));
        }
        let second = observed(seen.second_run.as_ref())?;
        if second.is_endless {
            return broken(format!(
                "it does not converge: it still changes the file after {MOST_PASSES} more rounds"
            ));
        }
        if let Some(how) = &second.breakdown {
            return broken(format!("the second run breaks down: {how}"));
        }
        let unsettled =
            Vec::from_iter(second.changes.iter().filter(|change| self.counts(change)).cloned());
        check(unsettled.is_empty(), || {
            let message =
                format!("it does not converge: on a second run {}", summarise(&unsettled));
            Mismatch::Broken(Explanation::new(message).diff(tree_diff(&unsettled)))
        })?;
        self.judge_output(seen.exit, second).map_err(|mismatch| {
            let inner = mismatch.explain();
            Mismatch::Broken(Explanation {
                message: format!("on the second run, {}", inner.message),
                ..inner
            })
        })
    }
}

impl Converges {
    fn counts(&self, change: &Change) -> bool {
        match self.journal.iter().find(|folder| folder.holds(&change.path)) {
            Some(folder) => {
                change.path.path.split().0 == folder.path && change.kind() != ChangeKind::Modified
            }
            None => !change.implied,
        }
    }

    fn judge_output(&self, first_exit: Option<u8>, second: &SecondRun) -> Judgement {
        // A second run that breaks down changes nothing, and has not converged.
        if let Some((expected, seen)) = first_exit.zip(second.exit) {
            check(seen == expected || seen == 0, || Mismatch::Exit { expected, seen })?;
        }
        let Some(fault) = self.stdout.iter().find_map(|test| test.fault(&second.stdout)) else {
            return Ok(());
        };
        Err(Mismatch::Text {
            channel: Channel::Stdout,
            fault,
            seen: second.stdout.clone(),
            shown_to_user: false,
        })
    }
}
