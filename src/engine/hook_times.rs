//! How long hooks take.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Trial;
use crate::base::diagnostic::{clip, count};

/// One call of one hook.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HookTime {
    /// Its event, and what it runs.
    pub hook: String,
    pub duration_us: u64,
}

/// All the calls of one hook.
#[derive(Debug, PartialEq, Serialize)]
pub struct HookTimeSummary {
    pub hook: String,
    pub calls: usize,
    pub median_us: u64,
    pub slowest_us: u64,
}

#[derive(Default)]
pub struct HookTimes(BTreeMap<String, Vec<u64>>);

impl Trial {
    pub fn hook_times(&self) -> impl Iterator<Item = HookTime> {
        let costs =
            self.blocks.iter().flat_map(|block| &block.seen.hook).flat_map(|hook| &hook.costs);
        costs.map(|cost| HookTime {
            hook: clip(&cost.hook, 300).into_owned(),
            duration_us: cost.elapsed.as_micros() as u64,
        })
    }
}

impl HookTimes {
    pub fn add(&mut self, times: impl IntoIterator<Item = HookTime>) {
        for time in times {
            self.0.entry(time.hook).or_default().push(time.duration_us);
        }
    }

    /// The hook with the highest median comes first.
    pub fn summary(self) -> Vec<HookTimeSummary> {
        let summarise = |(hook, mut times): (String, Vec<u64>)| {
            times.sort_unstable();
            let calls = times.len();
            HookTimeSummary {
                hook,
                calls,
                median_us: times[(calls - 1) / 2].midpoint(times[calls / 2]),
                slowest_us: times[calls - 1],
            }
        };
        let mut all = Vec::from_iter(self.0.into_iter().map(summarise));
        all.sort_by_key(|one| std::cmp::Reverse(one.median_us));
        all
    }
}

impl std::fmt::Display for HookTimeSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [median, slowest] = [self.median_us, self.slowest_us].map(|time| time as f64 / 1000.0);
        let calls = count(self.calls, "call");
        write!(
            f,
            "median {median:.1} ms, slowest {slowest:.1} ms in {calls} of {}",
            clip(&self.hook, 80)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_hook_has_its_median_and_its_slowest_time() {
        let mut times = HookTimes::default();
        let calls = [("a", 9), ("b", 30), ("a", 1), ("b", 10), ("a", 2)];
        times.add(calls.map(|(hook, duration_us)| HookTime { hook: hook.to_owned(), duration_us }));
        let figures =
            times.summary().into_iter().map(|one| (one.calls, one.median_us, one.slowest_us));
        assert_eq!(Vec::from_iter(figures), [(2, 20, 30), (3, 2, 9)]);
    }
}
