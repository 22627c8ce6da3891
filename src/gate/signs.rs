//! The signs by which a suite knows that a program has died.

use std::sync::{Arc, LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};

use super::spec::crashes::{Crashes, Meaning, Overruling};
use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml;
use crate::base::yaml::{Decode, Entries};
use crate::gate::pattern;
use crate::gate::spec::crashes::{self as spec};

#[derive(Debug)]
pub struct Sign {
    /// Its key under `crashes`.
    pub name: String,
    /// What a message calls it.
    pub called: String,
    pub meaning: Meaning,
    /// The one exit code beside which it counts.
    pub exit: Option<u8>,
    pattern: Option<String>,
    regex: OnceLock<Option<Regex>>,
}

impl Sign {
    /// It is compiled on first use, which a gate that prints nothing never pays for.
    pub fn regex(&self) -> Option<&Regex> {
        let compile = |text: &String| {
            let mut builder = RegexBuilder::new(text);
            builder.multi_line(true).crlf(true).unicode(false).build().ok()
        };
        self.regex.get_or_init(|| self.pattern.as_ref().and_then(compile)).as_ref()
    }

    pub fn has_pattern(&self) -> bool {
        self.pattern.is_some()
    }
}

/// In the order in which they are tried.
#[derive(Clone, Debug)]
pub struct Signs(Vec<Arc<Sign>>);

static BUILT_IN: LazyLock<Signs> = LazyLock::new(|| {
    let problems = &mut Diagnostics::default();
    let written = Builtin::Signs.source("crashes").and_then(|source| {
        Entries::<spec::Sign>::decode(&yaml::parse(&source, problems)?, problems)
    });
    let sign = |(name, sign): (yaml::Text, spec::Sign)| {
        let spec::Sign { called, means, pattern, exit } = sign;
        let meaning = means.unwrap_or(Meaning::Crashed);
        Arc::new(Sign { name: name.value, called, meaning, exit, pattern, regex: OnceLock::new() })
    };
    Signs(written.expect("the built-in signs are valid").0.into_iter().map(sign).collect())
});

impl Default for Signs {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Signs {
    pub fn iter(&self) -> impl Iterator<Item = &Sign> {
        self.0.iter().map(|sign| &**sign)
    }

    pub fn overruled(mut self, written: &Crashes, problems: &mut Diagnostics) -> Self {
        for (name, overruling) in written.iter() {
            let known = || self.iter().chain(BUILT_IN.iter()).map(|sign| sign.name.as_str());
            if matches!(overruling, Overruling::Off(())) && known().all(|known| known != name.value)
            {
                problems.error(
                    name,
                    format!("there is no sign `{}`", name.value),
                    suggestion(name, known()),
                );
            }
            let old = self.0.extract_if(.., |sign| sign.name == name.value).next();
            let Overruling::Pattern(text) = overruling else { continue };
            if pattern(text, problems).is_some_and(|regex| regex.is_match("")) {
                problems.error(
                    text,
                    "this matches any output",
                    "write a pattern for what the tool prints as it dies",
                );
            }
            let regex = RegexBuilder::new(text).multi_line(true).crlf(true).build().ok();
            self.0.insert(
                0,
                Arc::new(Sign {
                    name: name.value.clone(),
                    called: "a sign that `crashes` names".to_owned(),
                    meaning: old.map_or(Meaning::Crashed, |old| old.meaning),
                    exit: None,
                    pattern: Some(text.value.clone()),
                    regex: regex.into(),
                }),
            );
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        assert_eq!(
            BUILT_IN.iter().filter(|sign| sign.has_pattern() && sign.regex().is_none()).count(),
            0
        );
        assert!(BUILT_IN.iter().all(|sign| sign.has_pattern() || sign.exit.is_some()));
    }
}
