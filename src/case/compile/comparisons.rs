//! The laws of a fix that take a value.

use super::assertions::Assertions;
use super::{Arc, Compiler, Subject};
use crate::base::yaml::{Text, texts};
use crate::case::spec::block as spec;
use crate::checks::Claim;
use crate::checks::laws::adds_none::AddsNone;
use crate::checks::laws::keeps_code::KeepsCode;
use crate::checks::laws::preserves::Preserves;
use crate::checks::laws::{adds_none, keeps_code, preserves};
use crate::gate::Field;
use crate::gate::language::Language;
use crate::workspace::{Launch, Owner, Stdin};

impl Compiler<'_> {
    pub(super) fn add_comparisons(
        &mut self,
        to: &mut Assertions,
        spec: &spec::Fix,
        subject: &Subject<'_>,
    ) {
        let profile = self.suite.profile.as_ref();

        if let Some(rules) = &spec.adds_none {
            let check = profile.and_then(|profile| profile.check.as_ref());
            if rules.is_empty() {
                self.lacking(rules, "`adds_none` names no rule", "name one, or remove the key");
            } else if check.is_some_and(|check| !check.report.supplies(Field::Rule)) {
                self.error(
                    rules,
                    "the profile cannot supply `rule`",
                    "add it to the report's `fields`",
                );
            }
            to.add_apart(adds_none::KEY, &rules.span, Claim::Law(Arc::new(AddsNone(texts(rules)))));
        }

        let languages = profile.map_or(&[][..], |profile| &profile.languages);
        if let Some((written, language)) = spec
            .keeps_code
            .as_ref()
            .and_then(|written| Some((written, Language::of(&subject.path, languages)?)))
        {
            let fixed_seed = written.fixed.as_ref().map(|text| text.value.clone());
            let law = KeepsCode { language, seed: written.seed.value.clone(), fixed_seed };
            to.add_apart(keeps_code::KEY, &written.span, Claim::Law(Arc::new(law)));
        }

        if let Some(words) = &spec.preserves {
            match rendering(words, subject) {
                Some(launch) => to.add_apart(
                    preserves::KEY,
                    &words.span,
                    Claim::Law(Arc::new(Preserves(launch))),
                ),
                None => {
                    self.lacking(words, "the command is empty", "write a program and its arguments")
                }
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
