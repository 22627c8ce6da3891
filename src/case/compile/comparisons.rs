//! The laws that compare something before a fix and after it.

use super::assertions::Assertions;
use super::{Compiler, Subject};
use crate::base::yaml::{Text, texts};
use crate::case::spec::block as spec;
use crate::checks::{Claim, Key, Law};
use crate::gate::Field;
use crate::workspace::{Launch, Owner, Stdin};

impl Compiler<'_> {
    pub(super) fn add_comparisons(
        &mut self,
        to: &mut Assertions,
        spec: &spec::Fix,
        subject: &Subject<'_>,
    ) {
        let profile = self.suite.profile.as_ref();
        let is_on = self.suite.laws.setting(Law::KeepsComments) == Some(true);
        if let Some(written) = &spec.keeps_comments
            && profile.is_some_and(|profile| profile.comments.is_none())
        {
            self.problems.error(
                &written.span,
                "the profile does not say what a comment is",
                "give it `comments`",
            );
        }
        to.add_law_if(
            is_on,
            Law::KeepsComments,
            spec.keeps_comments.as_ref(),
            Claim::KeepsComments,
        );

        if let Some(rules) = &spec.adds_none {
            let check = profile.and_then(|profile| profile.check.as_ref());
            if rules.is_empty() {
                self.problems.lacking(
                    &rules.span,
                    "`adds_none` names no rule",
                    "name one, or remove the key",
                );
            } else if check.is_some_and(|check| !check.report.supplies(Field::Rule)) {
                self.problems.error(
                    &rules.span,
                    "the profile cannot supply `rule`",
                    "add it to the report's `fields`",
                );
            }
            to.add_apart(Key::ADDS_NONE, &rules.span, Claim::AddsNone(texts(rules)));
        }

        if let Some(words) = &spec.preserves {
            match rendering(words, subject) {
                Some(launch) => {
                    to.add_apart(Key::PRESERVES, &words.span, Claim::Preserves(Box::new(launch)))
                }
                None => self.problems.lacking(
                    &words.span,
                    "the command is empty",
                    "write a program and its arguments",
                ),
            }
        }
    }
}

fn rendering(words: &[Text], subject: &Subject<'_>) -> Option<Launch> {
    let stdin =
        words.iter().all(|word| !word.contains("$path")).then(|| Stdin::File(subject.path.clone()));
    let mut words = words.iter().map(|word| word.replace("$path", &subject.written.value));
    Some(Launch { stdin, ..Launch::new(Owner::Step, words.next()?, words) })
}
