//! The keys that several blocks share: text tests, `changes`, `converges` and `calls`.

use super::assertions::Assertions;
use super::{Arc, Compiler};
use crate::base::diagnostic::{Spanned, code_list};
use crate::base::yaml::{Either, Text};
use crate::case::spec::block::{Calls, Changes, Converges, FileTests, TextTests};
use crate::checks::{ChangeClaim, Channel, Claim, FileTest, Key, Phrase, TextTest, laws};
use crate::gate::pattern;
use crate::workspace::ArgPattern;

impl Compiler<'_> {
    /// The tests of a `names` and an `omits` list, each with its own key.
    pub(super) fn names_and_omits(
        &mut self,
        names: &[Text],
        omits: &[Text],
        ignore_case: Option<&Spanned<bool>>,
    ) -> Vec<(Key, Spanned<TextTest>)> {
        if let Some(idle) = ignore_case.filter(|_| names.is_empty() && omits.is_empty()) {
            self.error(
                idle,
                "`ignore_case` would be ignored here",
                "it goes with `names` or `omits`",
            );
        }
        let phrase = |text: &Text| Phrase {
            text: text.value.clone(),
            ignores_case: ignore_case.is_some_and(|flag| flag.value),
        };
        for empty in names.iter().chain(omits).filter(|text| text.is_empty()) {
            self.error(empty, "every text holds the empty text", "write the words to look for");
        }
        let names =
            names.iter().map(|text| (Key("names"), text.span.wrap(TextTest::Names(phrase(text)))));
        names
            .chain(
                omits
                    .iter()
                    .map(|text| (Key("omits"), text.span.wrap(TextTest::Omits(phrase(text))))),
            )
            .collect()
    }

    fn text_tests(&mut self, spec: &Spanned<TextTests>) -> Vec<Spanned<TextTest>> {
        let mut tests: Vec<_> = self
            .names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref())
            .into_iter()
            .map(|(_, test)| test)
            .collect();
        tests.extend(
            spec.equals.as_ref().map(|text| text.span.wrap(TextTest::Equals(text.value.clone()))),
        );
        if let Some(empty) = spec.matches.as_ref().filter(|text| text.is_empty()) {
            self.error(
                empty,
                "every text matches the empty pattern",
                "write a pattern, or `equals: \"\"` for no text",
            );
        }
        tests.extend(spec.matches.as_ref().and_then(|text| {
            Some(text.span.wrap(TextTest::Matches(pattern(text, self.problems)?)))
        }));
        if tests.is_empty() {
            self.lacking(
                spec,
                "nothing is asserted of this text",
                "add `names`, `omits`, `equals` or `matches`",
            );
        }
        tests
    }

    pub(super) fn add_text(
        &mut self,
        to: &mut Assertions,
        key: Key,
        channel: Channel,
        spec: Option<&Spanned<TextTests>>,
    ) {
        for test in spec.map(|spec| self.text_tests(spec)).unwrap_or_default() {
            to.add(key, &test.span, Claim::Text(channel, test.value));
        }
    }

    pub(super) fn file_tests(&mut self, spec: &Spanned<FileTests>) -> Vec<Spanned<FileTest>> {
        let texts =
            self.names_and_omits(&spec.names, &spec.omits, spec.ignore_case.as_ref()).into_iter();
        let mut tests: Vec<_> =
            texts.map(|(_, test)| test.span.wrap(FileTest::Text(test.value))).collect();
        tests.extend(
            spec.after
                .as_ref()
                .map(|text| text.span.wrap(FileTest::Is(text.value.clone().into_bytes().into()))),
        );
        tests.extend(spec.mode.map(|mode| spec.span.wrap(FileTest::Mode(mode.0))));
        tests
    }

    pub(super) fn changes(&mut self, spec: &Changes) -> Vec<ChangeClaim> {
        let mut claims = Vec::new();
        for (path, expected) in spec.iter() {
            let (kind, tests) = match expected {
                Either::Short(kind) => (Some(*kind), Vec::new()),
                Either::Long(tests) => (None, self.file_tests(tests)),
            };
            claims.extend(self.tree_path(path).map(|path| ChangeClaim { path, kind, tests }));
        }
        claims
    }

    /// What a command or a hook does to the workspace.
    pub(super) fn add_effects(
        &mut self,
        to: &mut Assertions,
        changes: Option<&Spanned<Changes>>,
        converges: Option<&Spanned<Converges>>,
        calls: &Calls,
    ) {
        let second_run = converges.and_then(|converges| match &converges.value {
            Either::Long(second_run) => Some(second_run),
            Either::Short(_) => None,
        });
        let mut journal = Vec::from_iter(
            second_run.iter().flat_map(|run| &run.journal).filter_map(|path| self.tree_path(path)),
        );
        journal.extend(self.suite.profile.iter().flat_map(|profile| profile.journal.clone()));
        if let Some(changes) = changes {
            to.add(
                Key("changes"),
                &changes.span,
                Claim::Changes {
                    listed: self.changes(changes),
                    only: true,
                    journal: journal.clone(),
                },
            );
        }
        if let Some(converges) = converges {
            let stdout = second_run
                .and_then(|run| run.stdout.as_ref())
                .map(|tests| self.text_tests(tests))
                .unwrap_or_default();
            let claim = Claim::Law(Arc::new(laws::converges::Converges {
                stdout: stdout.into_iter().map(|test| test.value).collect(),
                journal,
            }));
            let is_denied = matches!(converges.value, Either::Short(false));
            to.add(
                Key("converges"),
                &converges.span,
                if is_denied { Claim::Not(Box::new(claim)) } else { claim },
            );
        }
        for (shim, expected) in calls.iter() {
            if !self.setup.shims.contains_key(shim.as_str()) {
                let known = if self.setup.shims.is_empty() {
                    "(none)".to_owned()
                } else {
                    code_list(self.setup.shims.keys())
                };
                self.error(
                    shim,
                    format!("unknown shim `{}`", shim.value),
                    format!("seed it under `shims`; known shims: {known}"),
                );
            }
            let patterns = expected
                .iter()
                .map(|call| call.iter().map(|arg| ArgPattern::parse(arg)).collect())
                .collect();
            to.add(Key("calls"), &shim.span, Claim::Calls(shim.value.clone(), patterns));
        }
    }
}
