//! The ways in which a gate could go wrong, as changes to what was observed.

use crate::agents::hooks::{HookOutcome, Permission};
use crate::checks::{Action, Block, Channel, Observation};
use crate::gate::profile::Report;
use crate::gate::{Field, FieldValue, Finding, Tally};
use crate::workspace::{Change, Content, RelPath, TreeEntry, TreePath};

/// Each sabotage judges the whole block again, so this many findings of one check stand for all.
const MOST_FINDINGS: usize = 100;

const MARK: &str = "gateproof-sabotage";

/// Calls `try_it` with what each sabotage is, what would catch it, and the sabotaged observation.
pub fn each(
    block: &Block,
    seen: &Observation,
    mut try_it: impl FnMut(String, String, Observation),
) {
    let mut with = |what: &str, remedy: &str, change: &dyn Fn(&mut Observation)| {
        let mut sabotaged = seen.clone();
        change(&mut sabotaged);
        try_it(what.to_owned(), remedy.to_owned(), sabotaged);
    };
    match &block.action {
        Action::Check(call) => check(&call.of.report, seen, &mut with),
        Action::Fix(call, _) => fix(&call.path.in_project(), seen, &mut with),
        Action::Context(_)
            if seen.rules.as_ref().map_or(
                seen.text(Channel::Context).is_some_and(|text| !text.trim().is_empty()),
                |rules| !rules.is_empty(),
            ) =>
        {
            with("a context that names nothing", "add `names`", &|seen| {
                seen.texts.insert(Channel::Context, String::new());
                seen.rules.iter_mut().for_each(Vec::clear);
            });
        }
        Action::Hook(firing) => hook(firing.event.is_guard(), seen, &mut with),
        Action::Context(_) | Action::Command(_) | Action::Policy(..) | Action::Agent(_) => {}
    }
}

type With<'a> = dyn FnMut(&str, &str, &dyn Fn(&mut Observation)) + 'a;

fn check(report: &Report, seen: &Observation, with: &mut With<'_>) {
    let mut with_list = |what: &str, remedy: &str, change: &dyn Fn(&mut Vec<Finding>)| {
        with(what, remedy, &|seen| {
            seen.findings.iter_mut().for_each(|findings| {
                change(&mut findings.list);
                findings.stated = findings.stated.filter(|_| !report.tells_failing_apart()).map(
                    |(_, reporting)| (findings.list.len().saturating_sub(reporting), reporting),
                );
            });
        });
    };
    let list = seen.findings.as_ref().map(|findings| findings.list.as_slice()).unwrap_or_default();
    let tallied = |tally: Tally| {
        format!(
            "add `{tally}: {}`",
            seen.findings.as_ref().map_or(0, |findings| findings.count(tally))
        )
    };
    for tally in [Tally::Failing, Tally::Reporting]
        .into_iter()
        .filter(|tally| *tally == Tally::Failing || report.tells_failing_apart())
    {
        let added = Finding(
            [
                (Field::Rule, FieldValue::Text(MARK.to_owned())),
                (Field::Fails, FieldValue::Flag(tally == Tally::Failing)),
            ]
            .into_iter()
            .collect(),
        );
        with_list(
            &format!("a {tally} finding added"),
            &format!("{}, or `exact: true`", tallied(tally)),
            &|list| list.push(added.clone()),
        );
    }
    for (at, finding) in list.iter().enumerate().step_by(list.len().div_ceil(MOST_FINDINGS).max(1))
    {
        let is_shown = |field: &Field| {
            matches!(field, Field::Rule | Field::Line | Field::Block | Field::Quote)
        };
        let name =
            Finding(finding.0.clone().into_iter().filter(|(field, _)| is_shown(field)).collect());
        with_list(&format!("the finding {name} dropped"), &tallied(finding.tally()), &|list| {
            drop(list.remove(at))
        });
        let moved = finding
            .number(Field::Line)
            .map(|line| (Field::Line, FieldValue::Number(line.saturating_add(1))));
        if let Some((field, elsewhere)) = moved.or_else(|| {
            finding.text(Field::Block).map(|_| (Field::Block, FieldValue::Text(MARK.to_owned())))
        }) {
            with_list(
                &format!("the finding {name} moved"),
                &format!("add {name} to `report`"),
                &|list| drop(list[at].0.insert(field, elsewhere.clone())),
            );
        }
        if report.tells_failing_apart() && finding.tally() == Tally::Failing {
            with_list(
                &format!("the finding {name} turned from failing to reporting"),
                &tallied(Tally::Failing),
                &|list| {
                    list[at].0.insert(Field::Fails, FieldValue::Flag(false));
                    list[at]
                        .0
                        .entry(Field::Severity)
                        .and_modify(|severity| *severity = FieldValue::Text(MARK.to_owned()));
                },
            );
        }
    }
}

fn fix(path: &TreePath, seen: &Observation, with: &mut With<'_>) {
    let changes = seen.changes.as_deref().unwrap_or_default();
    if !changes.is_empty() {
        with("a fix that does nothing", "add `after`, or list its `changes`", &undo_changes);
    }
    let own = seen.files.get(path).map(|named| (&named.real, &named.entry));
    let written = own.into_iter().chain(
        changes
            .iter()
            .filter(|change| own.is_none_or(|(real, _)| *real != change.path))
            .map(|change| (&change.path, &change.after)),
    );
    for (file, entry) in written {
        let Some(TreeEntry::File { mode, content: Content::Bytes(bytes) }) = entry else {
            continue;
        };
        let overdone =
            TreeEntry::File { mode: *mode, content: [bytes, MARK.as_bytes()].concat().into() };
        let remedy = if own.is_some_and(|(real, _)| real == file) {
            "add `after`".to_owned()
        } else {
            format!("add `changes: {{{file}: {{after: ...}}}}`")
        };
        with(&format!("a fix that also adds to `{file}`"), &remedy, &|seen| {
            write(seen, file, entry.clone(), &overdone)
        });
    }
    let stray = RelPath::parse(MARK).unwrap_or_default().in_project();
    with(
        "a fix that leaves a stray file",
        "list its `changes`, or write `confined: true`",
        &|seen| {
            write(seen, &stray, None, &TreeEntry::File { mode: 0o644, content: Vec::new().into() });
        },
    );
}

fn write(seen: &mut Observation, path: &TreePath, before: Option<TreeEntry>, entry: &TreeEntry) {
    let changes = seen.changes.get_or_insert_default();
    match changes.iter_mut().find(|change| change.path == *path) {
        Some(change) => change.after = Some(entry.clone()),
        None => changes.push(Change {
            path: path.clone(),
            before,
            after: Some(entry.clone()),
            implied: false,
        }),
    }
    seen.files
        .values_mut()
        .filter(|named| named.real == *path)
        .for_each(|named| named.entry = Some(entry.clone()));
}

fn flip(hook: &mut HookOutcome, has_permission: bool) {
    hook.blocks = !hook.blocks;
    hook.permission = (hook.blocks && has_permission).then_some(Permission::Deny);
    hook.reasons.clear();
}

fn hook(is_guard: bool, seen: &Observation, with: &mut With<'_>) {
    let mut with_outcome = |what: &str, remedy: &str, change: &dyn Fn(&mut HookOutcome)| {
        with(what, remedy, &|seen| seen.hook.iter_mut().for_each(change));
    };
    let Some(outcome) = &seen.hook else { return };
    with_outcome("the hook's decision flipped", "add `blocks`", &|hook| flip(hook, is_guard));
    if is_guard && outcome.fired > 0 && outcome.permission.is_none() && !outcome.halts {
        with_outcome("no ruling turned into `allow`", "add `permission: none`", &|hook| {
            hook.permission = Some(Permission::Allow)
        });
    }
    if !outcome.context.is_empty() {
        with_outcome("the hook's context gone silent", "add `context`", &|hook| {
            // At a stop, the context is also the reason.
            hook.reasons.retain(|reason| !hook.context.contains(reason));
            hook.context.clear();
        });
    }
}

/// What the block would have seen of a gate that does nothing, if it runs a gate.
pub fn idle(block: &Block, seen: &Observation) -> Option<Observation> {
    let mut idle = seen.clone();
    match &block.action {
        Action::Check(_) => {
            let findings = idle.findings.as_mut()?;
            (findings.list, findings.stated) = (Vec::new(), None);
        }
        Action::Fix(..) => {}
        Action::Hook(_) => {
            idle.hook =
                Some(HookOutcome { fired: seen.hook.as_ref()?.fired, ..HookOutcome::default() })
        }
        Action::Context(_) | Action::Command(_) | Action::Policy(..) | Action::Agent(_) => {
            return None;
        }
    }
    undo_changes(&mut idle);
    for count in idle.log.values_mut() {
        *count = None;
    }
    for calls in idle.calls.values_mut() {
        calls.clear();
    }
    Some(idle)
}

fn undo_changes(seen: &mut Observation) {
    for change in seen.changes.as_mut().map(std::mem::take).unwrap_or_default() {
        for named in seen.files.values_mut().filter(|named| named.real == change.path) {
            named.entry.clone_from(&change.before);
        }
    }
}
