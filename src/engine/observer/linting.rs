//! Observes a check or a fix, and whether the gate really looked at the file.

use std::fs;
use std::rc::Rc;

use super::Observer;
use super::folder::FolderWatch;
use super::linting::absent::Found;
use super::passes::{Checker, fix_to_rest};
use crate::base::yaml::decode_lossy;
use crate::checks::doubts::{absent, findings, rules};
use crate::checks::laws::{converges, parses, reads};
use crate::checks::{
    Assertion, BlindSpot, Block, Claim, MayChange, Need, Observation, Parsing, Reading, Recheck,
    SecondRun, Surface,
};
use crate::engine::Phase;
use crate::gate::profile::{Check, Fix, GateCall};
use crate::gate::target::{Checked, Fixed, Suggested, Tolerance};
use crate::gate::{Fault, Field, Finding, Findings, target};
use crate::workspace::{Access, Change, Executor, RelPath, Snapshot};

/// Each costs a run, and a large file may have thousands.
const MOST_SUGGESTIONS: usize = 20;

impl Observer<'_> {
    pub(super) fn check(
        &mut self,
        block: &Block,
        call: &GateCall<Check>,
    ) -> Result<Observation, Fault> {
        let (executor, tolerance) = (self.executor, self.tolerance(block));
        self.tracker.require(&call.path.in_project())?;
        let (mut looked, mut blind_spot, suite) = ((Access::Unrecorded, None), None, self.suite);
        let mut offered = Vec::new();
        let mut seen = self.tracker.track(block, || {
            let folder = FolderWatch::start(&call.path, executor.layout());
            let mut checked = self.checker.check(call, tolerance)?;
            if block.asks_for_suggestions() {
                target::add_suggestions(executor, call, &mut checked)?;
            }
            if block.has_need(Need::Parsing) && checked.unparsed.is_empty() {
                offered = target::suggested_texts(executor, call, &checked)?;
            }
            blind_spot = folder.and_then(|folder| folder.blind_spot(block, &call.launch, suite));
            refuse_empty_silence(block, call, &checked)?;
            let mut doubts = findings::about_fields(block, call, &checked, &[])?;
            doubts.extend(absent::doubts(block, call, &checked.findings, |file| {
                named_file(executor, file)
            }));
            doubts.extend(findings::about_syntax(block, &checked));
            let selection = &self.case.selection;
            if !selection.rules.is_empty() || suite.ruleset.is_some() {
                doubts.extend(rules::about_other_rules(block, &selection.rules, &checked.findings));
            }
            doubts.extend(findings::about_warnings(block, &selection.rules, &checked));
            let has_given_up = !checked.findings.diagnostics.is_empty();
            looked = (if has_given_up { Access::Empty } else { checked.access }, checked.ignored);
            Ok(Observation {
                doubts,
                exit: Some(checked.exit),
                findings: Some(worth_keeping(block, checked.findings)),
                ..Observation::default()
            })
        })?;
        self.note_reading(block, &call.path, looked.0, looked.1, blind_spot, &mut seen);
        if block.has_need(Need::Parsing) {
            seen.parsing = Some(self.try_suggestions(block, call, offered)?);
        }
        Ok(seen)
    }

    pub(super) fn fix(
        &mut self,
        block: &Block,
        call: &GateCall<Fix>,
        recheck: Option<&Recheck>,
    ) -> Result<Observation, Fault> {
        let (executor, path, tolerance) =
            (self.executor, call.path.in_project(), self.tolerance(block));
        self.tracker.require(&path)?;
        let earlier = self.before_fix(block, call, recheck)?;
        let before = self.tracker.moment(block)?;
        let (mut fixed, mut blind_spot, suite) = (None, None, self.suite);
        let mut seen = self.tracker.track(block, || {
            let folder = FolderWatch::start(&call.path, executor.layout());
            let exit = fixed.insert(self.checker.fix(block, call, tolerance)?).exit;
            blind_spot = folder.and_then(|folder| folder.blind_spot(block, &call.launch, suite));
            Ok(Observation { exit: Some(exit), ..Observation::default() })
        })?;
        let mut fixed = fixed.ok_or(Fault::Interrupted)?;
        let real = seen.files.get(&path).map_or(&path, |named| &named.real);
        let is_changed = seen
            .changes
            .iter()
            .flatten()
            .any(|change| real.holds(&change.path) && !change.changes_only_mode());
        let access = if is_changed { Access::Read } else { fixed.access };
        self.note_reading(
            block,
            &call.path,
            access,
            fixed.ignored.clone().filter(|_| !is_changed),
            blind_spot.filter(|_| !is_changed),
            &mut seen,
        );
        self.fix_again(block, call, &mut fixed, &mut seen)?;
        if !self.checker.remembers() {
            self.checker = Rc::new(Checker::new(executor, true));
        }

        seen.doubts.extend(
            recheck
                .filter(|_| !is_changed && !tolerance.expects_ignored)
                .and_then(|check| findings::about_idle_fix(call, check)),
        );
        let parser = recheck.filter(|recheck| {
            recheck.call.of.report.unparsed.is_some() && !tolerance.expects_ignored
        });
        if let Some(parser) = parser.filter(|_| !is_changed) {
            self.refuse_idle_fix(block, call, parser)?;
        }
        if block.has_need(Need::Parsing) {
            seen.parsing = Some(
                match (fixed.breaks_syntax, parser.filter(|_| self.must_try_parsing(block))) {
                    (Some(said), _) => Parsing::Admitted(said),
                    _ if !is_changed => Parsing::Unchanged,
                    (None, Some(parser)) => self.try_parsing(block, &parser.call, &before)?,
                    (None, None) => Parsing::NotAsked,
                },
            );
        }
        self.compare(block, &call.path, recheck, earlier, &mut seen)?;
        if let Some(Recheck { call: recheck, claims, .. }) =
            recheck.filter(|_| block.has_need(Need::Findings))
        {
            self.tracker.require(&path)?;
            let checker = Rc::clone(&self.checker);
            let checked = self.follow_up(|| {
                checker.check(recheck, Tolerance { asserts_exit: false, ..tolerance })
            })?;
            refuse_empty_silence(block, recheck, &checked)?;
            seen.doubts.extend(findings::about_fields(block, recheck, &checked, claims)?);
            seen.findings = Some(worth_keeping(block, checked.findings));
        }
        Ok(seen)
    }

    fn note_reading(
        &self,
        block: &Block,
        path: &RelPath,
        access: Access,
        ignored: Option<String>,
        blind_spot: Option<BlindSpot>,
        seen: &mut Observation,
    ) {
        let may_be_cached =
            self.has_run && self.suite.profile.as_ref().is_some_and(|profile| profile.caches);
        seen.reading =
            Some(Reading { path: path.clone(), access, ignored, blind_spot, may_be_cached });
        if self.suite.laws.setting(&reads::SWITCH).is_none()
            && !self.suite.is_strict
            && self.suite.profile.as_ref().is_none_or(|profile| profile.must_read)
            && !block.has_need(Need::Access)
        {
            seen.doubts.extend(findings::about_reading(seen));
        }
    }

    /// Tries `converges`. A fix that changed nothing runs again only if the case asks for the law.
    fn fix_again(
        &mut self,
        block: &Block,
        call: &GateCall<Fix>,
        fixed: &mut Fixed,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        let executor = self.executor;
        let tolerance = Tolerance { expects_ignored: true, ..Tolerance::default() };
        if !block.asks_for(&converges::SWITCH) && seen.changes.as_ref().is_some_and(Vec::is_empty) {
            seen.second_run = Some(SecondRun::default());
        } else if call.takes_path() && self.tracker.require(&call.path.in_project()).is_err() {
            seen.gone = Some(call.path.clone());
        } else if let Some((check, _)) = block.passes() {
            let checker = Rc::clone(&self.checker);
            let run = self.second_run(block, || {
                Ok(SecondRun {
                    is_endless: checker.is_endless(&check.call, tolerance)?,
                    ..SecondRun::default()
                })
            })?;
            // One edit may well bring the next about.
            seen.second_run = run.map(|run| SecondRun { changes: Vec::new(), ..run });
        } else if call.of.is_one_pass
            && executor.layout().project().join(call.path.as_path()).is_file()
        {
            let run = self.second_run(block, || fix_to_rest(executor, call, tolerance))?;
            let is_of_others = |change: &Change| change.path != call.path.in_project();
            seen.second_run = run.map(|run| SecondRun {
                changes: run.changes.into_iter().filter(is_of_others).collect(),
                ..run
            });
        } else {
            seen.second_run = self.second_run(block, || {
                let exit = match target::fix(executor, call, tolerance) {
                    Ok(again) => {
                        fixed.loops = fixed.loops.take().or(again.loops);
                        again.exit
                    }
                    // The case says nothing of the second run's code, so an ambiguous one must repeat the first's.
                    Err(Fault::AmbiguousExit(code)) if code == fixed.exit => code,
                    Err(fault) => return Err(fault),
                };
                Ok(SecondRun { exit: Some(exit), ..SecondRun::default() })
            })?;
        }
        seen.loops = fixed.loops.take();
        Ok(())
    }

    /// A fixer leaves alone what it cannot parse, which shows nothing of what it would leave alone.
    fn refuse_idle_fix(
        &mut self,
        block: &Block,
        call: &GateCall<Fix>,
        parser: &Recheck,
    ) -> Result<(), Fault> {
        let path = call.path.in_project();
        let relies_on_it = |assertion: &Assertion| {
            let is_about_it = matches!(&assertion.claim, Claim::Unchanged(own) | Claim::File(own, _) if *own == path);
            is_about_it && assertion.xfail.is_none()
        };
        if !block.assertions.iter().any(relies_on_it) {
            return Ok(());
        }
        let unparsed = match self.unparsed(block, &parser.call, None)? {
            // With arguments of its own, a fix may be about a path that no check takes.
            Err(_) if call.has_own_args => Vec::new(),
            other => other?,
        };
        findings::first_unnamed(unparsed.iter(), &parser.claims.iter().collect::<Vec<_>>())
            .map_or(Ok(()), |finding| Err(Fault::Unparsed(finding.clone())))
    }

    fn must_try_parsing(&self, block: &Block) -> bool {
        self.suite.site(&parses::SWITCH, Surface::Fix, &MayChange::default()).if_strict()
            || block.asks_for(&parses::SWITCH)
    }

    fn try_parsing(
        &mut self,
        block: &Block,
        check: &GateCall<Check>,
        before: &Snapshot,
    ) -> Result<Parsing, Fault> {
        if self.tracker.require(&check.path.in_project()).is_err() {
            return Ok(Parsing::Gone(check.path.clone()));
        }
        let after = self.unparsed(block, check, None)?;
        let has_errors = after.as_ref().is_ok_and(|errors| !errors.is_empty());
        let before =
            if has_errors { self.unparsed(block, check, Some(before))? } else { Ok(Vec::new()) };
        Ok(match (before, after) {
            (Ok(before), Ok(after)) => Parsing::Errors { before, after },
            (_, Err(fault)) | (Err(fault), _) => Parsing::CheckBroke(fault.to_string()),
        })
    }

    /// Checks each text that a suggestion would leave, until one does not parse.
    fn try_suggestions(
        &mut self,
        block: &Block,
        call: &GateCall<Check>,
        offered: Vec<Suggested>,
    ) -> Result<Parsing, Fault> {
        let (workspace, project) = (self.executor.workspace(), self.executor.layout().project());
        for Suggested { rule, path, text } in offered.into_iter().take(MOST_SUGGESTIONS) {
            self.end(Phase::Main);
            let checked = self.tracker.aside(block, None, || {
                workspace.write(project, &path, text.as_bytes())?;
                target::check(self.executor, call, Tolerance::default())
            });
            self.end(Phase::FollowUp);
            if let Some(error) = checked??.unparsed.into_iter().next() {
                return Ok(Parsing::AfterSuggestion { rule, text, error });
            }
        }
        Ok(Parsing::Unchanged)
    }

    /// What a check that leaves no trace cannot parse, now or at an `earlier` moment.
    fn unparsed(
        &mut self,
        block: &Block,
        check: &GateCall<Check>,
        earlier: Option<&Snapshot>,
    ) -> Result<Result<Vec<Finding>, Fault>, Fault> {
        self.end(Phase::Main);
        let checked =
            self.tracker.aside(block, earlier, || self.checker.check(check, Tolerance::default()));
        self.end(Phase::FollowUp);
        Ok(checked?.map(|checked| checked.unparsed))
    }
}

/// Refuses a claim that something is not reported, where the gate could not parse the file.
fn refuse_empty_silence(
    block: &Block,
    call: &GateCall<Check>,
    checked: &Checked,
) -> Result<(), Fault> {
    let claims: Vec<_> = block.claims().collect();
    let counts_some = claims.iter().any(|claim| matches!(claim, Claim::Count(_, 1..)));
    let is_relied_on = |finding: &&Finding| {
        let is_seen = checked.findings.list.contains(finding);
        let is_elsewhere = |wanted: &Finding| {
            let files = wanted.text(Field::File).zip(finding.text(Field::File));
            !call.of.whole_project && files.is_some_and(|(wanted, own)| wanted != own)
        };
        // Such a count fails by itself, and so shows the finding.
        let is_counted = is_seen
            && claims
                .iter()
                .any(|claim| matches!(claim, Claim::Count(tally, 0) if *tally == finding.tally()));
        !is_counted
            && claims.iter().any(|claim| match claim {
                Claim::Absent(wanted) => !is_elsewhere(wanted),
                Claim::Count(_, 0) => !counts_some,
                Claim::Exact(_) => !is_seen,
                _ => false,
            })
    };
    findings::first_unnamed(checked.unparsed.iter().filter(is_relied_on), &claims)
        .map_or(Ok(()), |finding| Err(Fault::Unparsed(finding.clone())))
}

fn worth_keeping(block: &Block, mut findings: Findings) -> Findings {
    if !block.has_need(Need::Document) {
        findings.document.take();
    }
    findings
}

fn named_file(executor: &Executor<'_>, file: &RelPath) -> Found {
    let place = file.under(executor.layout().project());
    match fs::metadata(&place) {
        Err(_) => Found::Nothing,
        Ok(entry) if entry.is_dir() => Found::Folder,
        Ok(entry) => {
            let bytes = entry.is_file().then(|| fs::read(&place).ok()).flatten();
            Found::File {
                lines: bytes.map(|bytes| decode_lossy(&bytes).split(['\n', '\r']).count()),
            }
        }
    }
}
