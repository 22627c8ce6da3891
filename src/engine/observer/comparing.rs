//! Observes what must be the same after a fix as before it.

use std::collections::{BTreeMap, HashMap, HashSet};

use regex::Regex;

use super::Observer;
use crate::base::diagnostic::quoted;
use crate::base::yaml::decode_lossy;
use crate::checks::{Block, Evidence, Need, Observation, Recheck, Tallies};
use crate::engine::Phase;
use crate::gate::target::{Checked, Tolerance};
use crate::gate::{Fault, Field, target};
use crate::workspace::{Ending, Launch, RelPath, Stream};

/// What a command printed, or how it failed.
type Rendered = Result<Vec<u8>, String>;

/// What the block's laws need to know of the time before the fix.
pub(super) struct Earlier<'b> {
    text: Option<String>,
    checked: Option<Checked>,

    rendered: Option<(&'b Launch, Rendered)>,
}

impl Observer<'_> {
    pub(super) fn before_fix<'b>(
        &mut self,
        block: &'b Block,
        path: &RelPath,
        recheck: Option<&Recheck>,
    ) -> Result<Earlier<'b>, Fault> {
        let text = block.has_need(Need::Comments).then(|| self.text_of(path)).flatten();
        let recheck = recheck.filter(|_| block.has_need(Need::Tallies));
        let checked = recheck.map(|recheck| self.check_aside(block, recheck)).transpose()?;
        let command = block
            .needs()
            .find_map(|need| if let Need::Rendering(launch) = need { Some(launch) } else { None });
        let rendered = match command {
            Some(launch) => Some((launch, self.render(block, launch)?)),
            None => None,
        };
        Ok(Earlier { text, checked, rendered })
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
        if block.has_need(Need::Comments) {
            let pattern = self.suite.profile.as_ref().and_then(|profile| profile.comments.as_ref());
            seen.keeps_comments = Some(match (pattern, earlier.text.zip(self.text_of(path))) {
                (None, _) => Evidence::Untried("the profile has no `comments`".to_owned()),
                (_, None) => Evidence::Untried(format!("`{path}` is not a file before and after")),
                (Some(pattern), Some((before, after))) => kept_comments(pattern, &before, &after),
            });
        }
        if let Some((first, recheck)) = earlier.checked.zip(recheck) {
            let before = tally(&first);
            let after = if is_unchanged {
                before.clone()
            } else {
                tally(&self.check_aside(block, recheck)?)
            };
            seen.tallies = Some(Tallies { before, after, had_parsed: first.unparsed.is_empty() });
        }
        if let Some((launch, before)) = earlier.rendered {
            seen.preserves = Some(match before {
                Err(why) => Evidence::Untried(format!("before the fix, the command {why}")),
                Ok(_) if is_unchanged => Evidence::Holds,
                Ok(before) => match self.render(block, launch)? {
                    // The fix is blamed only by a command that can print the same twice.
                    Ok(after)
                        if after != before
                            && self.render(block, launch)?.as_ref() != Ok(&after) =>
                    {
                        Evidence::Untried("the command's output differs from run to run".to_owned())
                    }
                    after => same_rendering(&before, after),
                },
            });
        }
        Ok(())
    }

    fn text_of(&self, path: &RelPath) -> Option<String> {
        let bytes = self.executor.workspace().read(self.executor.layout().project(), path).ok()?;
        Some(decode_lossy(&bytes).into_owned())
    }

    fn check_aside(&mut self, block: &Block, recheck: &Recheck) -> Result<Checked, Fault> {
        let executor = self.executor;
        self.end(Phase::Main);
        let checked = self
            .tracker
            .aside(block, None, || target::check(executor, &recheck.call, Tolerance::default()));
        self.end(Phase::FollowUp);
        checked?
    }

    fn render(&mut self, block: &Block, launch: &Launch) -> Result<Rendered, Fault> {
        let executor = self.executor;
        self.end(Phase::Main);
        let ran = self.tracker.aside(block, None, || executor.run(launch.clone()))??;

        Ok(match ran.output.ending {
            Ending::Cancelled => return Err(Fault::Interrupted),
            Ending::Exited(0) => Ok(ran.output.stdout.clone()),
            ending => {
                let complaint = ran.output.text(Stream::Stderr);
                Err(format!(
                    "{ending}: {}",
                    quoted(complaint.trim().lines().last().unwrap_or_default())
                ))
            }
        })
    }
}

fn tally(checked: &Checked) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for rule in checked.findings.list.iter().filter_map(|finding| finding.text(Field::Rule)) {
        *counts.entry(rule.to_owned()).or_default() += 1;
    }
    counts
}

/// A fix may respace, rewrap or join comments, so it is their words that must stay.
fn kept_comments(pattern: &Regex, before: &str, after: &str) -> Evidence {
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
    lost.map_or(Evidence::Holds, |comment| {
        Evidence::Broken(format!("the comment {} is lost", quoted(comment.trim())))
    })
}

fn words(comment: &str) -> impl Iterator<Item = &str> {
    comment.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn same_rendering(before: &[u8], after: Rendered) -> Evidence {
    match after {
        Err(why) => Evidence::Broken(format!("after the fix, the command {why}")),
        Ok(after) if after == before => Evidence::Holds,
        Ok(after) => {
            let [before, after] = [before, &after].map(String::from_utf8_lossy);
            let same =
                before.lines().zip(after.lines()).take_while(|(old, new)| old == new).count();
            let [old, new] =
                [before, after].map(|text| quoted(text.lines().nth(same).unwrap_or_default()));
            Evidence::Broken(format!(
                "line {} of the command's output was {old}, and is now {new}",
                same + 1
            ))
        }
    }
}
