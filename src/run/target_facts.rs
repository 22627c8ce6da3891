//! What is found out once for each suite, before its first case.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use semver::Version;

use super::Runner;
use super::execution::WORKSPACE_PREFIX;
use crate::machine::{Machine, RelPath};
use crate::outcome::{Fault, TargetInfo};
use crate::plan::Suite;
use crate::plan::profile::Call;
use crate::target::{self, Tolerance};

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
        let slot = Arc::clone(self.facts.0.lock().entry(suite.folder.clone()).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(self.find_facts(suite))))
    }

    pub fn target_of(&self, suite: &Suite) -> Option<TargetInfo> {
        let name = suite.profile.as_ref()?.name.clone();
        Some(TargetInfo {
            name,
            version: self
                .facts_of(suite)
                .version
                .clone()
                .and_then(Result::ok)
                .map(|(text, _)| text),
        })
    }

    /// The ids of all the rules that the target has, if its profile can list them.
    pub fn rules_of(&self, suite: &Suite) -> Option<Result<Vec<String>, Fault>> {
        let listing = suite.profile.as_ref()?.rules.as_ref()?;
        let call = Call {
            of: Arc::clone(listing),
            path: RelPath::default(),
            launch: listing.command.launch(&[("path", &[".".to_owned()])]),
        };
        let listed = self.on_bare_machine(suite, |machine| {
            target::context(machine, &call, Tolerance::default())
        });
        Some(listed.map(|(_, rules)| {
            rules.into_iter().flatten().filter_map(|names| names.into_iter().next()).collect()
        }))
    }

    /// Does `act` on a machine that has the suite's tools and no case's files.
    pub fn on_bare_machine<T>(
        &self,
        suite: &Suite,
        act: impl FnOnce(&Machine<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut machine = suite.seed.build(&self.workspaces, WORKSPACE_PREFIX, self.supervisor)?;
        let result = act(&machine);
        machine.kill_strays();
        result
    }

    fn find_facts(&self, suite: &Suite) -> Facts {
        let Some(profile) = &suite.profile else { return Facts::default() };
        let mut places = self
            .workspaces
            .folder()
            .ancestors()
            .flat_map(|folder| profile.config_files.iter().map(move |name| folder.join(name)));
        let version = profile
            .version
            .as_ref()
            .map(|launch| self.on_bare_machine(suite, |machine| target::version(machine, launch)));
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
