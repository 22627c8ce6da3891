//! What a sweep of past calls has found.

use super::parts::{Document, Part};
use crate::base::diagnostic::count;
use crate::tools::sweep::calls::{CallSummary, Group};

impl Document for CallSummary {
    fn details(&self) -> Vec<Part> {
        let stopped = self.stopped.iter().flat_map(|group| {
            let reason =
                if group.what.reason.is_empty() { "(no reason)" } else { &group.what.reason };
            with_examples(
                Part::Heading(format!(
                    "{}, {}: {reason}",
                    group.what.permission,
                    count(group.count, "call")
                )),
                group,
            )
        });
        let changed = self.changed.iter().flatten().flat_map(|group| {
            with_examples(
                Part::Heading(format!(
                    "changed from {} to {}: {}",
                    group.what.was,
                    group.what.now,
                    count(group.count, "call")
                )),
                group,
            )
        });
        let faults = self.faults.iter().flat_map(|group| {
            with_examples(
                Part::Fault(format!(
                    "fault `{}` on {}: {}",
                    group.what.law,
                    count(group.count, "call"),
                    group.what.message
                )),
                group,
            )
        });
        stopped.chain(changed).chain(faults).collect()
    }

    fn totals(&self) -> Vec<Part> {
        let stopped: usize = self.stopped.iter().map(|group| group.count).sum();
        let share = 100.0 * stopped as f64 / self.calls.max(1) as f64;
        let cut_short = if self.interrupted.is_some() { " before the interrupt" } else { "" };
        let heading = format!(
            "{stopped} of {} stopped ({share:.1}%){cut_short}, with {}",
            count(self.calls, "distinct call"),
            count(self.faults.len(), "fault")
        );
        let changed =
            self.changed.as_ref().map(|groups| groups.iter().map(|group| group.count).sum());
        let passed_over = [
            (self.read.repeats, "repeated call"),
            (self.read.unknown_lines, "unknown line"),
            (self.read.broken_lines, "broken line"),
        ];
        let passed_over = passed_over
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| count(number, noun));
        let lines = [
            Some(format!(
                "read: {}; a hook was asked about {}",
                count(self.read.files, "file"),
                count(self.asked, "call")
            )),
            passed_over
                .reduce(|all, one| format!("{all}, {one}"))
                .map(|all| format!("passed over: {all}")),
            changed.map(|changed| {
                format!("against the older plugin: {} changed", count(changed, "decision"))
            }),
        ];
        let times = self.hook_times.iter().map(ToString::to_string);
        [Part::Heading(heading)]
            .into_iter()
            .chain(lines.into_iter().flatten().chain(times).map(Part::Text))
            .collect()
    }
}

fn with_examples<T>(heading: Part, group: &Group<T>) -> Vec<Part> {
    let more = (group.count > group.examples.len())
        .then(|| format!("and {} more", group.count - group.examples.len()));
    let items = group.examples.iter().map(ToString::to_string).chain(more);
    [heading].into_iter().chain(items.map(Part::Item)).collect()
}
