//! The columns of the matrix and what a cell can say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of an assertion, a cell or a case. Later ones are worse.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// Nothing was asserted.
    #[default]
    #[strum(to_string = "not covered")]
    NotCovered,
    /// It holds.
    Pass,
    /// It does not hold, and an xfail says why.
    ExpectedFail,
    /// It holds although an xfail says that it does not.
    UnexpectedPass,
    /// It does not hold.
    Fail,
    /// It could not be observed.
    Error,
}

impl Status {
    /// Whether it fails the run.
    pub fn is_red(self) -> bool {
        self >= Self::UnexpectedPass
    }
}

/// A column of the matrix.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Surface {
    Check,
    Fix,
    Context,
    Hook,
    Policy,
    Command,
    Agent,
}

impl Surface {
    /// The columns that are always there.
    pub const MAIN: [Self; 4] = [Self::Check, Self::Fix, Self::Context, Self::Hook];
}
