//! The `fix` block.

use std::fs::File;
use std::sync::Arc;

use super::{Compiler, Subject};
use crate::base::diagnostic::Spanned;
use crate::base::yaml::Text;
use crate::case::Selection;
use crate::case::spec::block as spec;
use crate::checks::laws::converges::MOST_PASSES;
use crate::checks::{Action, Block, Claim, FileTest, Key, MayChange, Recheck, Surface};
use crate::gate::Tally;
use crate::gate::profile::{Fix, GateCall};
use crate::workspace::{Content, RelPath, TreePath};

impl Compiler<'_> {
    pub(super) fn fix(
        &mut self,
        spec: &Spanned<spec::Fix>,
        subject: &Subject<'_>,
        check_args: &[String],
        check: Option<&Block>,
    ) -> Option<Block> {
        let args = spec.args.0.as_ref().map(|args| self.arguments(args));
        let call = self
            .require("fix", &spec.span, |profile| profile.fix.as_ref())
            .map(|fix| fix_call(fix, subject, args.as_deref(), &self.selection));

        let has_check = self.suite.profile.as_ref().is_some_and(|profile| profile.check.is_some());
        let asked_at = spec
            .failing
            .as_ref()
            .map(|failing| &failing.span)
            .or(spec.adds_none.as_ref().map(|rules| &rules.span))
            .or(has_check.then_some(&spec.span));
        let passes = spec.passes.as_ref().map(|written| self.passes(written, spec));
        let recheck =
            asked_at.and_then(|span| self.check_call(span, subject, check_args)).map(|call| {
                Recheck {
                    call,
                    claims: check.iter().flat_map(|check| check.claims()).cloned().collect(),
                    passes,
                }
            });
        let path = subject.path.in_project();
        let listed = spec.changes.as_ref().map(|changes| self.changes(changes)).unwrap_or_default();
        let listed_paths: Vec<TreePath> = listed.iter().map(|change| change.path.clone()).collect();

        let mut all = self.assertions(Surface::Fix, &spec.span);
        self.add_exit(&mut all, spec.exit.as_ref(), call.as_ref().map(|call| &call.of.exits));
        let tests = self.content_tests(spec, subject);
        // For a folder, `changes` is the way to say what the fix does.
        let is_described = listed_paths.iter().any(|listed| path.holds(listed));
        let may_change = spec.may_change.as_ref().is_some_and(|flag| flag.value);
        all.needs_no_claim = may_change;
        if tests.is_empty() && !is_described && !may_change {
            all.add(Key("after"), &spec.span, Claim::Unchanged(path.clone()));
        }
        for (key, test) in tests {
            all.add(key, &test.span, Claim::File(path.clone(), test.value));
        }
        if let Some(changes) = spec.changes.as_ref().filter(|_| !listed.is_empty()) {
            all.add(
                Key("changes"),
                &changes.span,
                Claim::Changes { listed, only: false, journal: Vec::new() },
            );
        }
        for other in &spec.unchanged {
            if let Some(other_path) = self.tree_path(other) {
                all.add_apart(Key("unchanged"), &other.span, Claim::Unchanged(other_path));
            }
        }
        all.add_written(Key("failing"), spec.failing.as_ref(), |count| {
            Claim::Count(Tally::Failing, count)
        });

        // With `args` the fix is free to touch other files, until the case lists them.
        let is_open = args.is_some() && spec.changes.is_none();
        let may_skip = check.is_none() && call.as_ref().is_some_and(|call| call.of.skips_by_path);
        let allowed = MayChange {
            free: (!is_described).then_some(path),
            listed: listed_paths,
            is_open,
            may_skip,
        };
        self.add_laws(&mut all, &spec.laws, &allowed);
        self.add_comparisons(&mut all, spec, subject);
        self.add_doubts(&mut all, &spec.doubts);
        let answer_file = spec
            .after_file
            .as_ref()
            .and_then(|path| RelPath::parse(path).ok())
            .map(|path| path.under(self.folder));
        let block = self.block(
            call.map(|call| Action::Fix(call, recheck.map(Box::new))),
            subject.written.value.clone(),
            all,
            spec.xfail.as_ref(),
            "add `after`",
        )?;
        Some(Block { answer_file, ..block })
    }

    fn passes(&mut self, written: &Spanned<usize>, spec: &spec::Fix) -> usize {
        self.require("check.report.edit", &written.span, |profile| {
            profile.check.as_ref()?.report.edit.as_ref()
        });
        if !(1..=MOST_PASSES).contains(&written.value) {
            self.error(
                written,
                format!("`passes` is from 1 to {MOST_PASSES}"),
                "write 1 for one round of edits",
            );
        }
        if spec.args.0.is_some() || spec.exit.is_some() {
            self.error(
                written,
                "with `passes` the fix command does not run, so it has no `args` or `exit`",
                "remove one of them",
            );
        }
        written.value
    }

    fn content_tests(
        &mut self,
        spec: &spec::Fix,
        subject: &Subject<'_>,
    ) -> Vec<(Key, Spanned<FileTest>)> {
        let mut tests = Vec::new();
        match (&spec.after, &spec.after_file) {
            (Some(_), Some(file)) => {
                self.error(file, "`after` and `after_file` both give the file's bytes", "keep one")
            }
            (Some(text), None) => tests.push((
                Key("after"),
                text.span.wrap(FileTest::Is(text.value.clone().into_bytes().into())),
            )),
            (None, Some(file)) => tests.extend(
                self.after_file(file, subject)
                    .map(|content| (Key("after_file"), file.span.wrap(FileTest::Is(content)))),
            ),
            (None, None) => {}
        }
        let texts =
            self.names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref()).into_iter();
        tests.extend(texts.map(|(key, test)| (key, test.span.wrap(FileTest::Text(test.value)))));
        if let Some((key, test)) = tests.first().filter(|_| subject.path.is_root()) {
            self.error(
                test,
                format!("`{key}` is about one file, and `.` is the whole project"),
                "describe each file under `changes`",
            );
        }
        tests
    }

    fn after_file(&mut self, written: &Text, subject: &Subject<'_>) -> Option<Content> {
        let path = self.inner_path(written)?;
        if path == subject.path {
            self.error(
                written,
                "`after_file` is the file under test",
                "a fix that changes nothing is written `fix: {}`",
            );
        }
        let place = path.under(self.folder);
        let content = place.metadata().and_then(|file| {
            if file.is_file() {
                Content::read(File::open(&place)?, file.len())
            } else {
                Err(std::io::Error::other("it is not a regular file"))
            }
        });
        let help = "put the expected file in the case's directory";
        content
            .map_err(|error| self.error(written, format!("cannot read `{path}`: {error}"), help))
            .ok()
    }
}

/// The case's `args` take the place of the path, or of `$args` if the command has one.
fn fix_call(
    fix: &Arc<Fix>,
    subject: &Subject<'_>,
    args: Option<&[String]>,
    selection: &Selection,
) -> GateCall<Fix> {
    let binding = match args {
        None => subject.binding(),
        Some(args) if fix.command.has("path") && !fix.command.has("args") => ("path", args),
        Some(args) => ("args", args),
    };
    GateCall {
        of: Arc::clone(fix),
        path: subject.path.clone(),
        launch: subject
            .given(selection.applied_to(fix.command.launch(&[binding])), fix.reads_stdin),
        has_own_args: args.is_some(),
    }
}
