//! Why a row of a table had the gate to itself.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// It is shown after "alone", as in "3 alone for their config".
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Alone {
    /// It has steps, stages, git, or an environment of its own.
    #[display("for steps or setup")]
    Setup,
    /// One of its commands cannot be shared, or has `args` that the profile keeps out.
    #[display("for the command or `args`")]
    Command,
    /// It has an xfail, or asserts something of the whole run, such as `exit`.
    #[display("for an xfail or an assertion such as `exit`")]
    Claim,
    /// Its file is empty, or it has files or settings that the profile keeps out.
    #[display("for files or config")]
    Files,
    /// No other row has its config and its timeout.
    #[display("for a config that no other row has")]
    Unlike,
    /// It was red or in doubt in its batch.
    #[display("for not being green")]
    NotGreen,
    /// Its batch crashed, timed out, printed what cannot be divided, or differed from its sample.
    #[display("after a batch went wrong")]
    Spoilt,
}
