//! Observes what must be the same after a fix as before it.

use std::collections::BTreeMap;

use super::Observer;
use crate::base::diagnostic::quoted;
use crate::base::yaml::decode_lossy;
use crate::checks::{Block, FixedText, Need, Observation, Recheck, Renderings, Tallies};
use crate::engine::Phase;
use crate::gate::profile::{Fix, GateCall};
use crate::gate::target::{Checked, Tolerance};
use crate::gate::{Fault, Field};
use crate::workspace::{Access, AccessWatch, Ending, Launch, RelPath, Stream};

/// What a command printed, or how it failed.
type Rendered = Result<Vec<u8>, String>;

/// What the block's laws need to know of the time before the fix.
pub(super) struct Earlier<'b> {
    text: Option<String>,
    fixed_seed: Option<String>,
    checked: Option<Checked>,

    rendered: Option<(&'b Launch, Rendered)>,
}

impl Observer<'_> {
    pub(super) fn before_fix<'b>(
        &mut self,
        block: &'b Block,
        call: &GateCall<Fix>,
        recheck: Option<&Recheck>,
    ) -> Result<Earlier<'b>, Fault> {
        let path = &call.path;
        let seed = block
            .needs()
            .find_map(|need| if let Need::FixOf(seed) = need { Some(seed) } else { None });
        let fixed_seed = seed.map(|seed| self.fix_aside(block, call, seed)).transpose()?;
        let text = block.has_need(Need::FixedText).then(|| self.text_of(path)).flatten();
        let recheck = recheck.filter(|_| block.has_need(Need::Tallies));
        let checked = recheck.map(|recheck| self.check_aside(block, recheck)).transpose()?;
        let command = block
            .needs()
            .find_map(|need| if let Need::Rendering(launch) = need { Some(launch) } else { None });
        let rendered = match command {
            Some(launch) => Some((launch, self.render(block, launch, Some(path))?)),
            None => None,
        };
        Ok(Earlier { text, fixed_seed, checked, rendered })
    }

    pub(super) fn compare(
        &mut self,
        block: &Block,
        path: &RelPath,
        recheck: Option<&Recheck>,
        earlier: Earlier<'_>,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        let is_unchanged = seen.changes.as_ref().is_some_and(Vec::is_empty);
        if block.has_need(Need::FixedText) {
            seen.fixed_text = Some(FixedText {
                path: path.clone(),
                before: earlier.text,
                after: self.text_of(path),
                of_seed: earlier.fixed_seed,
            });
        }
        if let Some((first, recheck)) = earlier.checked.zip(recheck) {
            let before = tally(&first);
            let after = if is_unchanged {
                before.clone()
            } else {
                tally(&self.check_aside(block, recheck)?)
            };
            let aliases = first
                .findings
                .aliases
                .iter()
                .filter(|(alias, rule)| alias != rule)
                .map(|(alias, _)| alias.clone())
                .collect();
            seen.tallies =
                Some(Tallies { before, after, aliases, had_parsed: first.unparsed.is_empty() });
        }
        if let Some((launch, before)) = earlier.rendered {
            let after = if is_unchanged || before.is_err() {
                before.clone()
            } else {
                self.render(block, launch, None)?
            };
            let is_repeatable =
                after == before || after.is_err() || self.render(block, launch, None)? == after;
            seen.renderings = Some(Renderings { before, after, is_repeatable });
        }
        Ok(())
    }

    fn text_of(&self, path: &RelPath) -> Option<String> {
        let bytes = self.executor.workspace().read(self.executor.layout().project(), path).ok()?;
        let bytes = self.executor.layout().secrets.mask(bytes);
        Some(decode_lossy(&bytes).into_owned())
    }

    /// What the fix makes of the file when that holds `text`.
    fn fix_aside(
        &mut self,
        block: &Block,
        call: &GateCall<Fix>,
        text: &str,
    ) -> Result<String, Fault> {
        let (workspace, project) = (self.executor.workspace(), self.executor.layout().project());
        let fixed = self.tracker.aside(block, None, || {
            workspace.write(project, &call.path, text.as_bytes())?;
            self.checker.fix(block, call, Tolerance::default())?;
            Ok(decode_lossy(&workspace.read(project, &call.path)?).into_owned())
        });
        self.end(Phase::FollowUp);
        fixed?
    }

    fn check_aside(&mut self, block: &Block, recheck: &Recheck) -> Result<Checked, Fault> {
        self.end(Phase::Main);
        let checked = self
            .tracker
            .aside(block, None, || self.checker.check(&recheck.call, Tolerance::default()));
        self.end(Phase::FollowUp);
        checked?
    }

    /// A command that does not look at `path` would print the same whatever the fix does.
    fn render(
        &mut self,
        block: &Block,
        launch: &Launch,
        path: Option<&RelPath>,
    ) -> Result<Rendered, Fault> {
        let executor = self.executor;
        self.end(Phase::Main);
        let (ran, access) = self.tracker.aside(block, None, || {
            let watch =
                path.map(|path| AccessWatch::start(&path.under(executor.layout().project()), true));
            (executor.run(launch.clone()), watch.map(AccessWatch::finish))
        })?;
        let output = &ran?.output;
        let complaint = output.text(Stream::Stderr);
        let complaint = complaint.trim().lines().last().unwrap_or_default();
        Ok(match (output.ending, path.filter(|_| access == Some(Access::Unread))) {
            (Ending::Cancelled, _) => return Err(Fault::Interrupted),
            (Ending::Exited(0), _) if output.stdout.is_empty() && !complaint.is_empty() => {
                Err(format!("printed only a complaint: {}", quoted(complaint)))
            }
            (Ending::Exited(0), Some(unread)) => Err(format!("never read `{unread}`")),
            (Ending::Exited(0), None) => Ok(output.stdout.clone()),
            (ending, _) => Err(format!("{ending}: {}", quoted(complaint))),
        })
    }
}

fn tally(checked: &Checked) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for rule in checked.findings.list.iter().filter_map(|finding| finding.text(Field::Rule)) {
        *counts.entry(rule.to_owned()).or_default() += 1;
    }
    for (alias, rule) in &checked.findings.aliases {
        let count = counts.get(rule).copied().unwrap_or_default();
        counts.entry(alias.clone()).or_insert(count);
    }
    counts
}
