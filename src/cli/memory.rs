//! What one run remembers for the next. Losing it changes no result, so its errors are ignored.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::source::FoundCase;
use crate::report::data::Report;
use crate::workspace::Host;

/// Shorter times are noise, and are remembered as none. A quick, green suite thus stores nothing.
const NOTABLE_MS: u64 = 50;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct LastRun {
    was_red: bool,
    duration_ms: u64,
}

/// For each suite, its file in the cache and what that holds by case.
pub struct Memory(HashMap<Arc<str>, (PathBuf, BTreeMap<String, LastRun>)>);

impl Memory {
    pub fn recall(entries: &[FoundCase], host: &Host) -> Self {
        let cache = host
            .var("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(Path::new(host.var("HOME")?).join(".cache")));
        let mut suites = HashMap::new();
        for (cache, entry) in
            cache.iter().flat_map(|cache| entries.iter().map(move |entry| (cache, entry)))
        {
            suites.entry(Arc::clone(&entry.suite_name)).or_insert_with(|| {
                let mut hasher = DefaultHasher::new();
                entry.suite_root.hash(&mut hasher);
                let file = cache.join(format!("gateproof/{:016x}.json", hasher.finish()));
                let cases =
                    fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
                (file, cases.unwrap_or_default())
            });
        }
        Self(suites)
    }

    pub fn was_red(&self, entry: &FoundCase) -> bool {
        self.last_run(entry).was_red
    }

    pub fn duration_of(&self, entry: &FoundCase) -> u64 {
        self.last_run(entry).duration_ms
    }

    pub fn learn(&mut self, report: &Report) {
        for cases in report.cases.chunk_by(|a, b| a.suite == b.suite) {
            let Some((file, known)) = self.0.get_mut(cases[0].suite.as_str()) else { continue };
            let before = known.clone();
            for case in cases {
                let run = LastRun {
                    was_red: case.status.is_red(),
                    duration_ms: if case.duration_ms < NOTABLE_MS { 0 } else { case.duration_ms },
                };
                if run == LastRun::default() {
                    known.remove(&case.label());
                } else {
                    known.insert(case.label(), run);
                }
            }
            if *known != before {
                let _ = file.parent().map(fs::create_dir_all);
                let _ = serde_json::to_vec(known).map(|bytes| fs::write(&*file, bytes));
            }
        }
    }

    fn last_run(&self, entry: &FoundCase) -> LastRun {
        self.0
            .get(&entry.suite_name)
            .and_then(|(_, cases)| cases.get(&entry.label()))
            .copied()
            .unwrap_or_default()
    }
}
