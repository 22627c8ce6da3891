//! What is found out once for each suite, before its first case.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use semver::Version;

use super::Runner;
use super::execution::WORKSPACE_PREFIX;
use crate::outcome::Fault;
use crate::plan::Suite;
use crate::target;

#[derive(Debug, Default)]
pub struct Facts {
    /// The version as printed and as parsed, or why the profile's command gave none.
    pub version: Option<Result<(String, Version), String>>,
    /// A config file of the target's in a folder above the workspaces.
    pub config_above: Option<PathBuf>,
}

/// Facts by the folder of their suite.
#[derive(Default)]
pub struct FactCache(Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<Facts>>>>>);

impl Runner<'_> {
    pub(super) fn facts_of(&self, suite: &Suite) -> Arc<Facts> {
        let slot = Arc::clone(
            self.facts
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(suite.folder.clone())
                .or_default(),
        );
        Arc::clone(slot.get_or_init(|| Arc::new(self.find_facts(suite))))
    }

    fn find_facts(&self, suite: &Suite) -> Facts {
        let Some(profile) = &suite.profile else { return Facts::default() };
        let mut places = self
            .temp_dir
            .ancestors()
            .flat_map(|folder| profile.config_files.iter().map(move |name| folder.join(name)));
        let version = profile.version.as_ref().map(|launch| {
            let machine = suite.seed.plant(&self.temp_dir, WORKSPACE_PREFIX, self.supervisor)?;
            let version = target::version(&machine, launch);
            machine.kill_strays();
            version
        });
        let describe = |fault| match fault {
            Fault::NoVersion(why) => why,
            other => other.to_string(),
        };
        Facts {
            version: version.map(|version| version.map_err(describe)),
            config_above: places.find(|path| path.exists()),
        }
    }
}
