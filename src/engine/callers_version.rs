//! Asks the target for its version where the caller stands: in that folder, and with that HOME.

use super::Engine;
use crate::case::Suite;
use crate::gate::target::{self, TargetVersion};
use crate::workspace::{Launch, Secrets, WorkspaceSetup};

impl Engine {
    /// `None` if it tells none there. It is contained, and gets none of the caller's secrets.
    pub(super) fn callers_version(&self, suite: &Suite, typed: &Launch) -> Option<TargetVersion> {
        let host = &suite.host;
        let own = host
            .vars
            .iter()
            .filter_map(|(name, value)| Some((name.to_str()?.to_owned(), value.clone())));
        let mut setup = WorkspaceSetup {
            passed: own.collect(),
            timeout: suite.setup.timeout,
            ..WorkspaceSetup::default()
        };
        let secrets = Secrets::among(&setup.passed);
        setup.passed.retain(|name, _| !secrets.0.contains_key(name) && name != "TMPDIR");
        let mut launch = typed.clone();
        let start = ["-c", r#"cd "$0" && exec "$@""#, host.cwd.to_str()?, typed.program.to_str()?];
        launch.args.splice(..0, start.map(str::to_owned));
        launch.program = "/bin/sh".into();
        self.in_turn(suite, |turn| {
            let mut executor = self.executor(&setup, None, turn).ok()?;
            let ours = executor.variables_starting(&["XDG_"]).into_iter();
            let withheld = ours.filter(|name| host.var(name).is_none()).collect();
            let version = target::version(&executor, &Launch { withheld, ..launch.clone() });
            executor.kill_strays();
            version.ok()
        })
    }
}
