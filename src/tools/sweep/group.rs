//! Sorts the files on which a law broke by the cause, so that one bug is one entry.

use std::collections::HashSet;
use std::fs;
use std::sync::Arc;

use super::breach::{Broken, CRASH};
use super::shrink::{Reproducer, Rules, Shrunk, shrink};
use super::{Fault, File, Step, Sweep};
use crate::base::diagnostic::{Diagnostic, Label};
use crate::checks::Surface;

/// A file on which a law broke.
pub struct Member<'f> {
    pub file: &'f File,
    pub broken: Broken,
    pub findings: Arc<Vec<(String, Option<usize>)>>,
    /// Its text without the lines that show a cause which is known already.
    pub start: Option<Vec<u8>>,
}

impl Member<'_> {
    fn text(&self) -> Vec<u8> {
        self.start.clone().unwrap_or_else(|| fs::read(&self.file.place).unwrap_or_default())
    }
}

/// A gate that fails on every file, and on a blank one, has a broken setup and not a bug.
pub fn require_a_cause_in_the_files(
    sweep: &Sweep<'_>,
    members: &[Member<'_>],
    files: usize,
) -> Result<(), Diagnostic> {
    let crashes = members.iter().filter(|member| member.broken.breach.law == CRASH);
    let Some(first) = members.first().filter(|_| crashes.count() >= files) else { return Ok(()) };
    if reproducer(sweep, first).and_then(|reproducer| reproducer.reproduce(b"\n", None)).is_none() {
        return Ok(());
    }
    Err(Diagnostic::new(format!("the gate fails on every file: {}", first.broken.message))
        .note(Label::Output, &first.broken.printed)
        .help("check its config and its installation"))
}

pub fn faults(
    sweep: &Sweep<'_>,
    mut members: Vec<Member<'_>>,
    tell: &impl Fn(Step<'_>),
) -> Vec<Fault> {
    members.sort_by_key(|member| (member.broken.breach.law.0, member.file.size, &member.file.name));
    let mut faults = Vec::new();
    while let Some(breach) = members.first().map(|first| first.broken.breach.clone()) {
        let alike = members.extract_if(.., |member| member.broken.breach == breach);
        faults.extend(by_cause(sweep, alike.collect(), tell));
    }
    for fault in &mut faults {
        fault.files.sort();
    }
    faults
}

/// The smallest file is shrunk, the others that share its cause join it, and so on with the rest.
fn by_cause(sweep: &Sweep<'_>, mut rest: Vec<Member<'_>>, tell: &impl Fn(Step<'_>)) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    while !rest.is_empty() {
        let first = rest.remove(0);
        let is_last = sweep.engine.interrupt().is_some();
        tell(Step::Shrinking(&first.file.name));
        let shrunk = reproducer(sweep, &first)
            .filter(|_| !is_last)
            .and_then(|reproducer| shrink(&reproducer, first.text(), sweep.limits));
        let joining = match &shrunk {
            _ if is_last || first.broken.breach.law == CRASH => std::mem::take(&mut rest),
            Some(shrunk) => take_those_with_its_cause(sweep, &mut rest, shrunk),
            None => Vec::new(),
        };
        let shrunk = shrunk.unwrap_or_else(|| Shrunk {
            text: first.text(),
            fixed: None,
            broken: first.broken.clone(),
            rules: Rules::new(),
            is_selected: false,
            is_finished: false,
        });
        let names = [&first].into_iter().chain(&joining).map(|member| member.file.name.clone());
        match faults.iter_mut().find(|known| known.rules == shrunk.rules) {
            Some(known) => known.files.extend(names),
            None => faults.push(Fault::new(first.file.clone(), shrunk, names.collect())),
        }
    }
    faults
}

fn reproducer<'a>(sweep: &Sweep<'a>, member: &Member<'_>) -> Option<Reproducer<'a>> {
    let (plan, breach) = (sweep.plan, &member.broken.breach);
    // For a law of the fix, the reproducer looks at the findings itself.
    let needs_check = breach.law == CRASH
        || plan
            .blocks
            .get(member.broken.block.0)
            .is_some_and(|(surface, _)| *surface == Surface::Check);
    let blocks = plan.blocks.iter().filter(|(surface, _)| needs_check || *surface == Surface::Fix);
    let case =
        plan.entry_with(&plan.suite, member.file, blocks.cloned().collect()).compile().ok()?;
    Reproducer::new(sweep.engine, &case, member.file.path.clone(), breach.clone())
}

/// Without a way to select rules, a file shares the cause if the fault goes with the lines of the blamed rules.
fn take_those_with_its_cause<'f>(
    sweep: &Sweep<'_>,
    rest: &mut Vec<Member<'f>>,
    cause: &Shrunk,
) -> Vec<Member<'f>> {
    let verdicts = sweep.engine.each(rest, |member| {
        let reproducer = reproducer(sweep, member)?;
        let (text, rules) = (member.text(), &cause.rules);
        let blamed = || member.findings.iter().filter(|(rule, _)| rules.contains(rule));
        let shares_it = if cause.is_selected {
            reproducer.reproduce(&text, Some(rules)).is_some()
        } else {
            rules.is_empty() || blamed().next().is_some()
        };
        let lines: HashSet<_> = blamed().filter_map(|(_, line)| *line).collect();
        let other_cause = (shares_it && !cause.is_selected && !lines.is_empty())
            .then(|| without_lines(&text, &lines))
            .filter(|left| reproducer.reproduce(left, None).is_some());
        Some((shares_it, other_cause))
    });
    let mut verdicts = verdicts.unwrap_or_default().into_iter();
    let shares_it = |member: &mut Member<'f>| match verdicts.next().flatten() {
        Some((_, Some(left))) => {
            member.start = Some(left);
            false
        }
        Some((shares_it, None)) => shares_it,
        None => false,
    };
    rest.extract_if(.., shares_it).collect()
}

/// The lines are emptied and not removed, so that the others keep their numbers.
fn without_lines(text: &[u8], lines: &HashSet<usize>) -> Vec<u8> {
    let numbered = (1..).zip(text.split_inclusive(|byte| *byte == b'\n'));
    numbered
        .flat_map(|(number, line)| if lines.contains(&number) { b"\n" } else { line })
        .copied()
        .collect()
}
