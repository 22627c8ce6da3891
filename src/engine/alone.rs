//! Why a row of a table had the gate to itself.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// It is shown after "alone", as in "3 alone because of files or config".
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Alone {
    /// It has steps, stages, git, or an environment of its own.
    #[display("because of steps or setup")]
    Setup,
    /// One of its commands cannot be shared, or has `args` that the profile keeps out.
    #[display("because the command cannot be shared")]
    Command,
    /// It has an xfail, or asserts something of the whole run, such as `exit`.
    #[display("because of an xfail or an assertion about the whole run")]
    Claim,
    /// Its file is empty, or it has files or settings that the profile keeps out.
    #[display("because of files or config")]
    Files,
    /// No other row has its config and its timeout.
    #[display("because no other row has the same config")]
    Unlike,
    /// It was red or in doubt in its batch.
    #[display("to confirm a failure")]
    NotGreen,
    /// Its batch crashed, timed out, printed what cannot be divided, or differed from its sample.
    #[display("because a batch went wrong")]
    Spoilt,
}
