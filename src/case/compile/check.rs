//! The `check` block.

use std::sync::Arc;

use super::assertions::Assertions;
use super::{Compiler, Subject};
use crate::base::diagnostic::{Span, Spanned, code_list};
use crate::base::yaml::{Text, texts};
use crate::case::spec::block as spec;

use crate::checks::{Action, Block, Claim, Key, MayChange, Surface};
use crate::gate::Tally;
use crate::gate::profile::{Check, Exits, GateCall, Query};

impl Compiler<'_> {
    pub(super) fn check(
        &mut self,
        spec: &Spanned<spec::Check>,
        subject: &Subject<'_>,
        args: &[String],
    ) -> Option<Block> {
        let call = self.check_call(&spec.span, subject, args);
        let check = call.as_ref().map(|call| &*call.of);
        let mut all = self.assertions(Surface::Check, &spec.span);
        // A gate that could not run a check has exit codes of its own for that.
        let exits = check.map(|check| &check.exits).filter(|_| spec.diagnostics.is_none());
        self.add_exit(&mut all, spec.exit.as_ref(), exits);
        if let Some(written) = &spec.diagnostics {
            self.add_diagnostics(&mut all, written, check);
        }
        self.add_effects(&mut all, spec.changes.as_ref(), None, &spec.calls);
        all.add_written(Key("failing"), spec.failing.as_ref(), |count| {
            Claim::Count(Tally::Failing, count)
        });
        all.add_written(Key("reporting"), spec.reporting.as_ref(), |count| {
            Claim::Count(Tally::Reporting, count)
        });
        for (path, value) in spec.json.iter() {
            if let Some(query) = Query::of(path, self.problems) {
                all.add(Key("json"), &path.span, Claim::Json(query, value.0.clone()));
            }
        }
        for entry in &spec.report {
            let claim = Claim::Reported(self.matcher(entry, check), self.wanted_count(entry));
            all.add_with_xfail(
                Key("report"),
                &entry.span,
                claim,
                entry.xfail.as_ref().map(|xfail| self.own_xfail(xfail)),
            );
        }
        for entry in &spec.absent {
            let count = entry.count.as_ref().map(|count| ("count", &count.span));
            let optional = entry.optional.as_ref().map(|optional| ("optional", &optional.span));
            if let Some((key, span)) = count.or(optional) {
                self.error(
                    span,
                    format!("`{key}` would be ignored in `absent`"),
                    "remove it, or move the entry to `report`",
                );
            }
            let claim = Claim::Absent(self.matcher(entry, check));
            all.add_with_xfail(
                Key("absent"),
                &entry.span,
                claim,
                entry.xfail.as_ref().map(|xfail| self.own_xfail(xfail)),
            );
        }
        if let Some(markers) = &spec.markers {
            self.add_markers(&mut all, markers, subject, check);
        }
        all.add_written(Key("exact"), spec.exact.as_ref().filter(|exact| exact.value), |_| {
            Claim::Exact(None)
        });
        self.add_laws(
            &mut all,
            &spec.laws,
            &MayChange { is_open: spec.changes.is_some(), ..MayChange::default() },
        );
        self.add_doubts(&mut all, &spec.doubts);
        let advice = "add `failing`, `report` or `absent`; a clean file is `failing: 0`";
        self.block(
            call.map(Action::Check),
            subject.written.value.clone(),
            all,
            spec.xfail.as_ref(),
            advice,
        )
    }

    fn add_diagnostics(
        &mut self,
        to: &mut Assertions,
        written: &Spanned<Vec<Text>>,
        check: Option<&Check>,
    ) {
        if check.is_some_and(|check| check.report.errors.iter().all(|sign| sign.means_ignored)) {
            self.error(
                written,
                "the profile does not say what the gate's diagnostics are",
                "give its report `errors`",
            );
        }
        for empty in written.iter().filter(|text| text.is_empty()) {
            self.error(empty, "every text holds the empty text", "write the words to look for");
        }
        to.add(Key("diagnostics"), &written.span, Claim::Diagnostics(texts(written)));
    }

    pub(super) fn check_call(
        &mut self,
        span: &Span,
        subject: &Subject<'_>,
        args: &[String],
    ) -> Option<GateCall<Check>> {
        let check = self.require("check", span, |profile| profile.check.as_ref())?;
        Some(GateCall {
            of: Arc::clone(check),
            path: subject.path.clone(),
            launch: subject.given(
                self.selection
                    .applied_to(check.command.launch(&[subject.binding(), ("args", args)])),
                check.reads_stdin,
            ),
            has_own_args: false,
        })
    }

    pub(super) fn add_exit(
        &mut self,
        to: &mut Assertions,
        written: Option<&Spanned<u8>>,
        accepted: Option<&Exits>,
    ) {
        if let Some((code, accepted)) =
            written.zip(accepted).filter(|(code, accepted)| !accepted.0.contains_key(code))
        {
            let help = format!(
                "the profile's results are {}; assert another code under `commands`",
                code_list(accepted.0.keys())
            );
            self.error(code, format!("exit {} is an error for this target", code.value), help);
        }
        to.add_written(Key("exit"), written, Claim::Exit);
    }
}
