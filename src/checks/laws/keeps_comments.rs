//! A fix loses no comment.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use regex::Regex;

use crate::base::diagnostic::quoted;
use crate::checks::law::Obstacle;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{FixedText, Key, Law, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("keeps_comments"),
    summary: "Law: a fix loses no comment. It is off unless it is switched on.",
    surfaces: &[Surface::Fix],
    is_cause: false,
    is_on: |site| site.of_suite == Some(true),
    obstacle: |profile| profile.comments.is_none().then_some(NO_PATTERN),
    make: |site| Arc::new(KeepsComments(site.profile.and_then(|profile| profile.comments.clone()))),
};

const NO_PATTERN: Obstacle = Obstacle {
    lacks: "comments",
    message: "the profile does not say what a comment is",
    help: "give it `comments`",
};

/// With the profile's pattern for a comment.
#[derive(Debug)]
struct KeepsComments(Option<Regex>);

impl Law for KeepsComments {
    fn statement(&self) -> Cow<'static, str> {
        "the fix loses no comment".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::FixedText]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let FixedText { path, before, after, .. } = observed(seen.fixed_text.as_ref())?;
        match (&self.0, before, after) {
            (None, ..) => untried("the profile has no `comments`"),
            (Some(pattern), Some(before), Some(after)) => kept_comments(pattern, before, after),
            _ => untried(format!("`{path}` is not a file before and after")),
        }
    }
}

/// A fix may respace, rewrap or join comments, so it is their words that must stay.
fn kept_comments(pattern: &Regex, before: &str, after: &str) -> Judgement {
    let comments = |text| {
        pattern.captures_iter(text).filter_map(|found| Some(found.name("comment")?.as_str()))
    };
    let mut left: HashMap<&str, usize> = HashMap::new();
    for word in comments(after).flat_map(words) {
        *left.entry(word).or_default() += 1;
    }
    let mut take =
        |word| left.get_mut(word).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    // Those that are still there as they were take their words first, so that the lost one is named.
    let intact: HashSet<_> = comments(after).collect();
    let (kept, others): (Vec<_>, Vec<_>) =
        comments(before).partition(|comment| intact.contains(comment));
    let lost = kept.into_iter().chain(others).find(|comment| !words(comment).all(&mut take));
    lost.map_or(Ok(()), |comment| broken(format!("the comment {} is lost", quoted(comment.trim()))))
}

fn words(comment: &str) -> impl Iterator<Item = &str> {
    comment.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_be_rewrapped_but_not_lost() {
        let pattern = Regex::new("(?<comment>#.*)").unwrap();
        let lost = |after| {
            kept_comments(&pattern, "a # one two\nb # two\n", after)
                .err()
                .map(|how| how.explain().message)
        };
        assert_eq!(lost("#one\n#two two\n"), None);
        assert_eq!(lost("a # one two\nb\n").as_deref(), Some("the comment \"# two\" is lost"));
    }
}
