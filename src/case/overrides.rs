//! What the command line sets for every suite.

use std::path::PathBuf;
use std::time::Duration;

use crate::agents::AgentKind;
use crate::workspace::shell_word;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// A built-in profile's name, or a profile file.
    pub target: Option<String>,
    pub bin: Option<PathBuf>,
    pub plugin: Option<PathBuf>,
    pub timeout: Option<Duration>,
    pub strict: Option<bool>,
    pub agents: Vec<AgentKind>,
}

impl Overrides {
    /// The flags that say the same, as shell words. Each case adds its own agent.
    pub fn flags(&self) -> Vec<String> {
        let path =
            |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let timeout = self.timeout.map(|timeout| humantime::format_duration(timeout).to_string());
        let flags = [
            ("--target", self.target.clone()),
            ("--bin", path(&self.bin)),
            ("--plugin", path(&self.plugin)),
            ("--timeout", timeout),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("{flag} {}", shell_word(&value?))))
            .chain(
                self.strict.map(|is_on| if is_on { "--strict" } else { "--no-strict" }.to_owned()),
            )
            .collect()
    }
}
