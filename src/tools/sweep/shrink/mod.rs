//! Makes the file that shows a fault as small as it can be, and finds the rules that are to blame.

mod cuts;
mod reproduce;
mod search;

use std::cell::RefCell;
use std::collections::HashSet;

use cuts::{CutKind, Grain};
use reproduce::Reproduction;
pub use reproduce::{Reproducer, Rules, fixed_text, is_same_damage, mended, selection};
pub use search::Limits;
use search::{Search, halvings};
use sha2::{Digest, Sha256};

use super::breach;
use super::breach::Broken;
use super::corpus::as_argument;
use crate::base::diagnostic::Diagnostic;
use crate::case::{Case, Derivation};
use crate::engine::Engine;
use crate::gate::profile::GateCall;
use crate::gate::target;
use crate::gate::target::{RuleNames, Tolerance};
use crate::workspace::RelPath;

/// Blocks are looked for down to this depth of nesting.
const DEEPEST: usize = 6;
/// So many smaller texts of one file are tried in one round of batches.
const MOST_AT_ONCE: usize = 60;

pub struct Shrunk {
    pub text: Vec<u8>,
    /// What the fix makes of it.
    pub fixed: Option<String>,
    pub broken: Broken,
    /// The rules that are to blame, if that is known.
    pub rules: Rules,
    /// Whether they were seen to show the fault with every other rule off.
    pub is_selected: bool,
    /// Whether every cut was tried.
    pub is_finished: bool,
}

struct Shrinker<'a> {
    reproducer: &'a Reproducer<'a>,
    search: Search<'a>,
    text: Vec<u8>,
    seen: Reproduction,
    rules: Option<Rules>,
    /// Digests of the texts that did not show the fault.
    tried: HashSet<Vec<u8>>,
}

/// `None` if `text` does not show the fault.
pub fn shrink(reproducer: &Reproducer<'_>, text: Vec<u8>, limits: Limits) -> Option<Shrunk> {
    let search = Search::new(reproducer.engine, limits);
    let seen = reproducer.reproduce(&text, None)?;
    let mut shrinker =
        Shrinker { reproducer, search, text, seen, rules: None, tried: HashSet::new() };
    let needs_no_rule = shrinker.select_rules();
    while shrinker.round() {}
    let Shrinker { text, seen, rules, search, .. } = shrinker;
    let blamed = if needs_no_rule {
        Rules::new()
    } else if seen.mended.is_empty() && seen.found.len() == 1 {
        seen.found
    } else {
        seen.mended
    };
    Some(Shrunk {
        text,
        fixed: seen.fixed,
        broken: seen.broken,
        is_selected: rules.is_some(),
        rules: rules.unwrap_or(blamed),
        is_finished: !search.was_cut_short,
    })
}

/// The texts that the cuts of one coarseness make of `text`, or `None` past the finest. No token is cut on its own, so they stay readable.
pub fn smaller_texts(text: &str, coarseness: usize) -> Option<Vec<String>> {
    let runs = |grain: Grain| {
        halvings(grain.parts(text.as_bytes()).len()).map(move |size| CutKind::Runs(grain, size))
    };
    let kinds: Vec<_> = match coarseness {
        0 => runs(Grain::Paragraphs).chain(runs(Grain::Blocks(0))).collect(),
        1 => (1..DEEPEST)
            .flat_map(|depth| runs(Grain::Blocks(depth)))
            .chain([CutKind::Headers])
            .chain(runs(Grain::Lines))
            .collect(),
        2 => vec![
            CutKind::Windows(Grain::Lines, 2),
            CutKind::Windows(Grain::Lines, 3),
            CutKind::Brackets,
        ],
        _ => return None,
    };
    let smaller = kinds
        .into_iter()
        .flat_map(|kind| kind.cuts(text.as_bytes()))
        .map(|cut| cuts::apply(text.as_bytes(), &cut));
    let mut smaller = Vec::from_iter(
        smaller
            .flat_map(String::from_utf8)
            .filter(|new| !new.trim().is_empty() && new.len() < text.len()),
    );
    smaller.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    smaller.dedup();
    smaller.truncate(MOST_AT_ONCE);
    Some(smaller)
}

/// Shrinks the file on which `case` first breaks a law, whatever the case says of that.
pub fn shrink_case(
    engine: &Engine,
    case: &Case,
    limits: Limits,
) -> Result<Option<(RelPath, Shrunk)>, Diagnostic> {
    let Some(case) = case.derive(&[Derivation::OnlyLaws]) else { return Ok(None) };
    let Some(broken) = first_broken(engine, &case)? else { return Ok(None) };
    let block = case.blocks().find(|block| block.id == broken.block);
    let path = block.and_then(breach::subject).cloned().unwrap_or_default();
    let text = case.setup.bytes_of(&path).ok_or_else(|| {
        Diagnostic::new(format!(
            "`{}` is broken on `{path}`, and the case does not start with such a file",
            broken.breach.law
        ))
        .help("give the block the path of one file of the case")
    })?;
    let shrunk = Reproducer::new(engine, &case, path.clone(), broken.breach)
        .and_then(|reproducer| shrink(&reproducer, text, limits));
    Ok(Some((
        path,
        shrunk.ok_or_else(|| {
            Diagnostic::new("the law was broken once, but not when the case ran again")
        })?,
    )))
}

/// The first law that `case` breaks as it is written, or else in one of its variations.
fn first_broken(engine: &Engine, case: &Case) -> Result<Option<Broken>, Diagnostic> {
    for variation in [None].into_iter().chain(case.vary.iter().copied().map(Some)) {
        let steps = Vec::from_iter(variation.map(Derivation::Varied));
        let Some((varied, trial)) = engine.execute_derived(case, &steps) else { continue };
        let Some(reading) = breach::read(&varied, &trial)? else { break };
        if let Some(broken) = reading.broken.into_iter().next() {
            return Ok(Some(broken));
        }
        if let Some(skipped) = reading.skipped.filter(|_| variation.is_none()) {
            return Err(Diagnostic::new(format!(
                "there is nothing to shrink, since the file was not judged: {skipped}"
            )));
        }
    }
    Ok(None)
}

/// The rules that are on for `path`, if the profile's context lists them.
pub fn enabled_rules(engine: &Engine, case: &Case, path: &RelPath) -> Option<Vec<RuleNames>> {
    let context = case.suite.profile.as_ref()?.context.as_ref()?;
    let launch = context.command.launch(&[("path", &[as_argument(path)])]);
    let call = GateCall { of: context.clone(), path: path.clone(), launch, has_own_args: false };
    let listed = engine.at_block(case, case.blocks().next()?.id, |executor| {
        target::context(executor, &call, Tolerance::default(), &mut Vec::new())
    });
    listed.ok()?.1
}

impl Shrinker<'_> {
    /// A rule that never shows in a report can be to blame, so all that are on are the second guess.
    /// It is true if the fault shows whichever rule is on.
    fn select_rules(&mut self) -> bool {
        let Reproducer { engine, case, path, .. } = self.reproducer;
        if case.suite.profile.as_ref().is_none_or(|profile| !profile.select.has_args()) {
            return false;
        }
        let shows_it = |rules: &Rules| self.reproducer.reproduce(&self.text, Some(rules)).is_some();
        let enabled = || -> Option<Rules> {
            Some(
                enabled_rules(engine, case, path)?
                    .into_iter()
                    .filter_map(|names| names.into_iter().next())
                    .collect(),
            )
        };
        self.rules =
            Some(self.seen.found.clone()).filter(shows_it).or_else(|| enabled().filter(shows_it));
        self.reduce_rules();
        // The last rule cannot be taken away, so others are tried in its place.
        let Some(last) = self.rules.as_ref().filter(|rules| rules.len() == 1) else { return false };
        let others = Vec::from_iter(&(&enabled().unwrap_or_default() | &self.seen.found) - last);
        let shows_it = |rule: &&String| {
            self.reproducer.reproduce(&self.text, Some(&[(*rule).clone()].into())).is_some()
        };
        let is_any =
            [others.first(), others.last()].iter().all(|rule| rule.as_ref().is_some_and(shows_it));
        self.rules.take_if(|_| is_any).is_some()
    }

    fn reduce_rules(&mut self) {
        for size in halvings(self.rules.as_ref().map_or(0, Rules::len)) {
            let mut start = 0;
            while let Some(rules) = self.rules.clone() {
                let without = |at: usize| {
                    rules
                        .iter()
                        .take(at)
                        .chain(rules.iter().skip(at + size))
                        .cloned()
                        .collect::<Rules>()
                };
                let fewer = (start..rules.len()).step_by(size).map(|at| (at, without(at)));
                let shows_it = |(at, fewer): &(usize, Rules)| {
                    self.reproducer.reproduce(&self.text, Some(fewer)).map(|_| (*at, fewer.clone()))
                };
                let Some((at, fewer)) = self.search.first(fewer, shows_it, drop) else { break };
                (start, self.rules) = (at, Some(fewer));
            }
        }
    }

    /// Goes through every kind of cut, from the coarse to the fine, and says whether one was made.
    fn round(&mut self) -> bool {
        let size = self.text.len();
        for grain in [Grain::Paragraphs].into_iter().chain((0..DEEPEST).map(Grain::Blocks)) {
            self.halve(grain);
        }
        self.cut(CutKind::Headers);
        self.halve(Grain::Lines);
        for size in 2..=3 {
            self.cut(CutKind::Windows(Grain::Lines, size));
        }
        // Tokens are many, so they wait until no line will go.
        if self.text.len() == size {
            self.cut(CutKind::Brackets);
            self.halve(Grain::Tokens);
            for size in 2..=4 {
                self.cut(CutKind::Windows(Grain::Tokens, size));
            }
        }
        self.text.len() < size
    }

    fn halve(&mut self, grain: Grain) {
        for size in halvings(grain.parts(&self.text).len()) {
            self.cut(CutKind::Runs(grain, size));
        }
    }

    fn cut(&mut self, kind: CutKind) {
        let mut start = 0;
        loop {
            let Self { reproducer, search, text, seen, rules, tried } = self;
            let (cuts, tried) = (kind.cuts(text), RefCell::new(tried));
            let smaller =
                cuts.iter().enumerate().skip(start).map(|(at, cut)| (at, cuts::apply(text, cut)));
            let new = smaller.filter(|(_, new)| {
                (1..text.len()).contains(&new.len()) && !tried.borrow().contains(&digest(new))
            });
            let attempt = |(at, new): &(usize, Vec<u8>)| {
                Some((*at, new.clone(), same_fault(reproducer, new, rules.as_ref(), seen)?))
            };
            let Some(found) =
                search.first(new, attempt, |(_, new)| tried.borrow_mut().extend([digest(&new)]))
            else {
                return;
            };
            (start, self.text, self.seen) = found;
        }
    }
}

/// A cut can make a new mistake, whose fix breaks the law in another way. That is not the same fault.
fn same_fault(
    reproducer: &Reproducer<'_>,
    text: &[u8],
    rules: Option<&Rules>,
    earlier: &Reproduction,
) -> Option<Reproduction> {
    if rules.is_some() {
        reproducer.reproduce(text, rules)?;
    }
    let is_same = |seen: &Reproduction| rules.is_some() || seen.mended.is_subset(&earlier.mended);
    reproducer
        .reproduce(text, None)
        .filter(|seen| is_same(seen) && (seen.parses || !earlier.parses))
        .filter(|seen| {
            is_same_damage(
                (&earlier.text, earlier.fixed.as_deref()),
                (&seen.text, seen.fixed.as_deref()),
            )
        })
}

fn digest(text: &[u8]) -> Vec<u8> {
    Sha256::digest(text).to_vec()
}
