//! What is found out once for each suite, before its first case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Place, Stop};
use crate::base::diagnostic::suggestion;
use crate::case::{Case, Suite};
use crate::gate::Fault;
use crate::gate::profile::Profile;
use crate::gate::target::{RuleNames, TargetVersion};

#[derive(Debug, Default)]
pub struct TargetDetails {
    /// The version, or why the profile's command gave none.
    version: Option<Result<TargetVersion, String>>,
    /// The version that it has where the caller stands.
    outside: Option<TargetVersion>,
    /// A config file of the target's in a folder above the workspaces.
    config_above: Option<PathBuf>,
    /// The target's rules, listed when a case first needs them.
    pub rules: OnceLock<Option<Result<Vec<RuleNames>, String>>>,
}

impl TargetDetails {
    pub fn new(
        profile: &Profile,
        version: Option<Result<TargetVersion, Fault>>,
        outside: Option<TargetVersion>,
        workspaces: &Path,
    ) -> Self {
        let mut places = workspaces
            .ancestors()
            .flat_map(|folder| profile.config_files.iter().map(move |name| folder.join(name)));
        let describe = |fault| match fault {
            Fault::NoVersion(why) => why,
            other => other.to_string(),
        };
        Self {
            version: version.map(|version| version.map_err(describe)),
            outside,
            config_above: places.find(|path| path.exists()),
            rules: OnceLock::new(),
        }
    }

    pub fn version(&self) -> Option<&TargetVersion> {
        self.version.as_ref()?.as_ref().ok()
    }

    /// Refuses a case whose results would be wrong here.
    pub fn admit(&self, case: &Case) -> Result<(), Stop> {
        if let Some(file) = &self.config_above {
            return Err(Stop::new(Fault::ConfigAbove(file.clone()), Place::Setup, None));
        }
        if let Some((inside, outside)) = self.version.as_ref().zip(self.outside.as_ref())
            && !inside.as_ref().is_ok_and(|inside| inside.number == outside.number)
        {
            let inside = match inside {
                Ok(version) => format!("it is {}", version.printed),
                Err(why) => format!("it tells no version: {why}"),
            };
            return Err(Stop::new(
                Fault::OtherVersion { outside: outside.printed.clone(), inside },
                Place::Setup,
                None,
            ));
        }
        if let Some((rule, listed)) =
            case.selection.unverified_rule().zip(self.rules.get().and_then(Option::as_ref))
        {
            verify(rule, listed).map_err(|why| {
                Stop::new(Fault::Unobserved(why), Place::Setup, case.selection.span.as_ref())
            })?;
        }
        let mut xfails = case.assertions().filter_map(|assertion| assertion.xfail.as_ref());
        if let Some(Err(why)) = &self.version
            && let Some(xfail) =
                xfails.find(|xfail| xfail.versions.is_some() && xfail.applies_in(case.variation()))
        {
            return Err(Stop::new(Fault::NoVersion(why.clone()), Place::Setup, Some(&xfail.span)));
        }
        Ok(())
    }
}

/// With a misspelt rule no rule is on, and every file is clean.
fn verify(rule: &str, listed: &Result<Vec<RuleNames>, String>) -> Result<(), String> {
    let listed = listed.as_ref().map_err(|why| {
        format!("the target's rules cannot be listed, so `{rule}` may be none: {why}")
    })?;
    let names = || listed.iter().flatten().map(String::as_str);
    if names().any(|name| name == rule) {
        Ok(())
    } else {
        Err(format!("the target has no rule `{rule}`; {}", suggestion(rule, names())))
    }
}

/// By the folder of their suite.
#[derive(Default)]
pub struct DetailsCache(Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<TargetDetails>>>>>);

impl DetailsCache {
    /// While one worker finds a suite's details, only those that need the same wait for it.
    pub fn get_or_find(
        &self,
        suite: &Suite,
        find: impl FnOnce() -> TargetDetails,
    ) -> Arc<TargetDetails> {
        let slot = Arc::clone(self.0.lock().entry(suite.folder.clone()).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(find())))
    }
}

/// The gate that a case ran against.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TargetInfo {
    pub name: String,
    /// What the profile's version command said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl std::fmt::Display for TargetInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.version.iter().try_for_each(|version| write!(f, " {version}"))
    }
}
