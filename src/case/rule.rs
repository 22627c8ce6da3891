//! How the rule that a case names is switched on.

use serde_json::Value;

use crate::base::diagnostic::Span;
use crate::workspace::{Launch, RelPath};

/// What a case does to the gate's commands and to its project, so that only its rule is on.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The rules under test. With none, all those of the ruleset are on.
    pub rules: Vec<String>,
    /// Those that a wrapper gives the rule, or null.
    pub options: Value,
    /// Where the case names its rule.
    pub span: Option<Span>,
    /// A command that is put before the gate's. It refuses a rule that does not exist.
    pub wrapper: Vec<String>,
    pub args: Vec<String>,
    /// The file that is written into the project.
    pub file: Option<RelPath>,
}

impl Selection {
    pub fn applied_to(&self, mut launch: Launch) -> Launch {
        launch.args.extend_from_slice(&self.args);
        self.wrapped(launch)
    }

    pub fn wrapped(&self, mut launch: Launch) -> Launch {
        if let Some((program, args)) = self.wrapper.split_first() {
            let wrapped = std::mem::replace(&mut launch.program, program.into());
            launch
                .args
                .splice(..0, args.iter().cloned().chain([wrapped.to_string_lossy().into_owned()]));
        }
        launch
    }

    /// The rule that the tool has to list, since it may take an unknown one in silence.
    pub fn unverified_rule(&self) -> Option<&str> {
        self.rules.first().filter(|_| self.wrapper.is_empty()).map(String::as_str)
    }
}

/// What a reader says of a native test, besides its row.
#[derive(Clone, Debug)]
pub struct NativeTest {
    pub rules: Vec<String>,
    /// For the wrapper that runs it.
    pub data: Value,
    /// The keys with which a written row comes closest to its config.
    pub written: Value,
}
