//! What a case claims, and whether it holds. An observation goes in and verdicts come out: nothing
//! here touches a file or starts a process.

mod block;
mod claim;
mod conditions;
mod count;
mod diff;
mod doubt;
pub mod doubts;
mod expected;
mod explanation;
pub mod judge;
mod key;
mod law;
pub mod laws;
mod mismatch;
mod need;
mod observation;
mod statement;
mod status;

pub use block::{Action, Block, Grading, Recheck, Task};
pub use claim::{Assertion, AssertionId, BlockId, Claim, Xfail};
pub use conditions::Conditions;
pub use count::Count;
pub use diff::{text_diff, tree_diff};
pub use doubt::{Doubt, DoubtKind, Extent};
pub use expected::{ChangeClaim, FileTest, Phrase, TextFault, TextTest, ToolTest};
pub use key::Key;
pub use law::{Law, MayChange, Site, Switch};
pub use mismatch::{ChangeFault, Mismatch, ToolFault};
pub use need::Need;
pub use observation::{
    BlindSpot, Channel, FixedText, NamedFile, Observation, Parsing, Reading, Renderings, SecondRun,
    Tallies,
};
pub use status::{Status, Surface};
