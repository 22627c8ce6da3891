//! The signs by which a suite knows that a program has died.

use std::sync::{Arc, LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder, RegexSet};

use super::spec::crashes::{Crashes, Meaning, Overruling};
use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml;
use crate::base::yaml::{Decode, Entries};
use crate::gate::pattern;
use crate::gate::spec::crashes::{self as spec};

/// `^` and `$` match at each line's ends, also with CRLF, and `.` matches any byte of a line.
const BUILT_IN_FLAGS: &str = "(?mR-u)";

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
    /// The place of a built-in pattern in [`SIEVE`].
    number: Option<usize>,
    regex: OnceLock<Option<Regex>>,
}

impl Sign {
    /// It is compiled on first use, which a gate that shows no sign never pays for.
    pub fn regex(&self) -> Option<&Regex> {
        let compile = |text: &String| Regex::new(&format!("{BUILT_IN_FLAGS}{text}")).ok();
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
    let mut numbers = 0..;
    let sign = |(name, sign): (yaml::Text, spec::Sign)| {
        let spec::Sign { called, means, pattern, exit } = sign;
        let meaning = means.unwrap_or(Meaning::Crashed);
        let number = pattern.as_ref().and_then(|_| numbers.next());
        Arc::new(Sign {
            name: name.value,
            called,
            meaning,
            exit,
            pattern,
            number,
            regex: OnceLock::new(),
        })
    };
    Signs(written.expect("the built-in signs are valid").0.into_iter().map(sign).collect())
});

/// The built-in patterns, each widened to repeat without a bound. Counting lines for all of them at
/// once takes more states than the fast engine can hold.
static SIEVE: LazyLock<RegexSet> = LazyLock::new(|| {
    let patterns = BUILT_IN.iter().flat_map(|sign| &sign.pattern);
    let widened = patterns.map(|pattern| regex::regex!(r"\{\d+,\d+\}").replace_all(pattern, "*"));
    RegexSet::new(widened.map(|text| format!("{BUILT_IN_FLAGS}{text}")))
        .expect("the patterns are valid")
});

/// Gives a sign's pattern if that matches in `bytes`. One pass rules out nearly all built-in signs.
pub fn search(bytes: &[u8]) -> impl Fn(&Sign) -> Option<&Regex> {
    let sifted = (!bytes.is_empty()).then(|| SIEVE.matches(bytes));
    move |sign| {
        sifted.as_ref().filter(|sifted| sign.number.is_none_or(|own| sifted.matched(own)))?;
        // On one long line, as in minified JSON, `is_match` falls back to the slowest engine.
        sign.regex().filter(|regex| regex.find(bytes).is_some())
    }
}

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
                    number: None,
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

    #[test]
    fn a_bound_on_lines_holds_though_the_sieve_has_none() {
        let shown = |lines| {
            let text = format!("Error: x\n{}    at f (a.js:1:2)\n", "more\n".repeat(lines));
            BUILT_IN.iter().filter_map(search(text.as_bytes())).count()
        };
        assert_eq!([shown(12), shown(13)], [1, 0]);
    }
}
