//! What a sweep of files has found.

use super::parts::{Document, Part};
use crate::base::diagnostic::{clip, count};
use crate::checks::DoubtKind;
use crate::tools::sweep::{Changes, Example, Fault, Remark, Summary, Variants};

/// Longer lists end with how many more there are.
const MOST_NAMES: usize = 5;
const MOST_RULES: usize = 10;
const MOST_LINES: usize = 20;

impl Document for Summary {
    fn details(&self) -> Vec<Part> {
        faults(self).into_iter().chain(changes(self)).collect()
    }

    fn totals(&self) -> Vec<Part> {
        totals(self)
    }
}

fn names<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = names.len().saturating_sub(MOST_NAMES);
    let shown = Vec::from_iter(names.take(MOST_NAMES).map(String::as_str)).join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}

fn first_lines(text: &str) -> String {
    let mut lines: Vec<_> =
        text.split_terminator('\n').take(MOST_LINES).map(|line| clip(line, 200)).collect();
    lines.extend(text.lines().nth(MOST_LINES).map(|_| "…".into()));
    lines.join("\n")
}

fn faults(summary: &Summary) -> Vec<Part> {
    let of_fault = |fault: &Fault| {
        let rules = (!fault.rules.is_empty()).then(|| format!(" by {}", names(fault.rules.iter())));
        let variation = fault.variation.map(|variation| format!(" under {variation}"));
        let what = if fault.law == "crash" {
            "a crash".to_owned()
        } else if DoubtKind::named(fault.law).is_some() {
            format!("the doubt {} is raised", fault.law)
        } else {
            format!("{} is broken", fault.law)
        };
        let noun = if fault.grown.is_some() { "seed" } else { "file" };
        let heading = format!(
            "{what}{}{} in {}",
            rules.unwrap_or_default(),
            variation.unwrap_or_default(),
            count(fault.files.len(), noun)
        );
        if fault.is_known {
            return vec![
                Part::Text(format!(
                    "known: {heading}, saved in {}",
                    fault.saved.as_deref().unwrap_or_default()
                )),
                Part::Item(fault.message.clone()),
            ];
        }
        let how = if fault.finished { "shrunk" } else { "not fully shrunk" };
        let mut parts = vec![
            Part::Fault(heading),
            Part::Text(fault.message.clone()),
            Part::Text(format!("{noun}s: {}", names(fault.files.iter()))),
        ];
        let mut show = |label: String, text: &str| {
            parts.extend([Part::Text(label), Part::Code(first_lines(text))])
        };
        match &fault.grown {
            Some(grown) if grown.variant == grown.seed => {
                show(format!("the seed {} itself, {how}:", fault.from), &fault.shrunk)
            }
            Some(grown) => {
                show(format!("the seed {}:", fault.from), &grown.seed);
                show(format!("after the edit {}, {how}:", grown.edit), &fault.shrunk);
            }
            None => show(format!("{how}, from {}:", fault.from), &fault.shrunk),
        }
        if let Some(fixed) = &fault.fixed {
            show("what the fix makes of it:".to_owned(), fixed);
        }
        if let Some(grown) = &fault.grown {
            parts.extend([
                Part::Text("to see it, in an empty folder:".to_owned()),
                Part::Code(grown.command.clone()),
            ]);
        }
        parts.extend(fault.saved.as_ref().map(|case| Part::Text(format!("case: {case}"))));
        parts
    };
    let (known, new): (Vec<_>, Vec<_>) = summary.faults.iter().partition(|fault| fault.is_known);
    known.into_iter().chain(new).flat_map(of_fault).collect()
}

/// Findings that came or went are all shown, and first. New wording is many times more, and is cut short.
fn changes(summary: &Summary) -> Vec<Part> {
    let Some(against) = &summary.against else { return Vec::new() };
    let total = |counter: fn(&Changes) -> usize| summary.changes.iter().map(counter).sum::<usize>();
    let mut parts = vec![Part::Heading(format!(
        "Against the older build, in {}: {} added, {} removed",
        count(against.compared, "file"),
        count(total(|rule| rule.added), "finding"),
        total(|rule| rule.removed)
    ))];
    for rule in summary.changes.iter().filter(|rule| rule.came_or_went() > 0) {
        parts.push(Part::Text(format!(
            "{}: {} added, {} removed",
            rule.rule, rule.added, rule.removed
        )));
        parts.extend(
            rule.examples.iter().filter(|it| it.old.is_none() || it.new.is_none()).map(example),
        );
    }
    if !against.judged_by_one.is_empty() {
        let files = count(against.judged_by_one.len(), "file");
        parts.push(Part::Text(format!("only one build got through {files}:")));
        let shown = against.judged_by_one.iter().take(MOST_NAMES);
        parts.extend(shown.map(|Remark { subject, why }| Part::Item(format!("{subject}: {why}"))));
    }
    if !against.fixes_differ.is_empty() {
        parts.push(Part::Heading(format!(
            "The fixes differ in {}",
            count(against.fixes_differ.len(), "file")
        )));
        parts.push(Part::Text(names(against.fixes_differ.iter())));
        parts.extend(against.fix_diffs.iter().map(|diff| Part::Diff(first_lines(diff))));
    }
    let mut restated: Vec<_> = summary.changes.iter().filter(|rule| rule.restated() > 0).collect();
    restated.sort_by_key(|rule| std::cmp::Reverse(rule.restated()));
    if !restated.is_empty() {
        let (reworded, moved) = (total(|rule| rule.reworded), total(|rule| rule.moved));
        parts.push(Part::Heading(format!(
            "{} reworded, {moved} moved within a line, {} altered in another field",
            count(reworded, "finding"),
            total(|rule| rule.altered)
        )));
    }
    for rule in restated.iter().take(MOST_RULES) {
        parts.push(Part::Text(format!(
            "{}: {} reworded, {} moved, {} altered",
            rule.rule, rule.reworded, rule.moved, rule.altered
        )));
        parts.extend(
            rule.examples.iter().find(|it| it.old.is_some() && it.new.is_some()).map(example),
        );
    }
    let more = restated.len().saturating_sub(MOST_RULES);
    parts.extend((more > 0).then(|| {
        Part::Text(format!("and {}, which the JSON report has", count(more, "more rule")))
    }));
    parts
}

fn example(Example { file, line, old, new }: &Example) -> Part {
    let place = line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"));
    Part::Item(match (old, new) {
        (Some(old), Some(new)) => format!("{place}: {old} → {new}"),
        (Some(old), None) => format!("removed at {place}: {old}"),
        (None, new) => format!("added at {place}: {}", new.as_deref().unwrap_or_default()),
    })
}

fn totals(summary: &Summary) -> Vec<Part> {
    let mut faulty: Vec<_> = summary.faults.iter().flat_map(|fault| &fault.files).collect();
    faulty.sort();
    faulty.dedup();
    let kinds = [
        (faulty.len(), "with a fault"),
        (summary.unparsed.len(), "unparsed"),
        (summary.ignored.len(), "ignored"),
        (summary.unchecked.len(), "unchecked"),
        (summary.empty, "empty"),
    ];
    let kinds = kinds
        .iter()
        .filter(|(files, _)| *files > 0)
        .map(|(files, kind)| format!(", {files} {kind}"));
    let cut_short = if summary.interrupted.is_some() { " before the interrupt" } else { "" };
    let mut parts = vec![
        Part::Heading(format!(
            "{} in {}{cut_short}: {} clean{}",
            count(summary.faults.len(), "fault"),
            count(summary.files, if summary.variants.is_some() { "seed" } else { "file" }),
            summary.clean,
            kinds.collect::<String>()
        )),
        Part::Text(format!("laws: {}", summary.laws.join(", "))),
    ];
    if let Some(Variants { possible, tried, invalid, idle_seeds }) = &summary.variants {
        let of = if tried < possible { format!(" of {possible}") } else { String::new() };
        parts.push(Part::Text(format!("variants: {tried}{of} tried, {invalid} of them not valid")));
        parts.extend((*idle_seeds > 0).then(|| {
            Part::Text(format!(
                "not edited, since they have no finding: {}",
                count(*idle_seeds, "seed")
            ))
        }));
    }
    let known = summary.faults.iter().filter(|fault| fault.is_known).count();
    parts.extend(
        (known > 0)
            .then(|| Part::Text(format!("known: {known}; new: {}", summary.faults.len() - known))),
    );
    for (label, files) in [("unparsed", &summary.unparsed), ("ignored", &summary.ignored)] {
        parts.extend(
            (!files.is_empty()).then(|| Part::Text(format!("{label}: {}", names(files.iter())))),
        );
    }
    let unchecked = &summary.unchecked[..summary.unchecked.len().min(MOST_NAMES)];
    for (label, remarks) in [
        ("not judged", &summary.unjudged[..]),
        ("unchecked", unchecked),
        ("doubt", &summary.doubts),
    ] {
        parts.extend(remarks.iter().map(|Remark { subject, why }| {
            Part::Text(format!("{label}: {subject}: {}", clip(why, 300)))
        }));
    }
    parts
}
