//! The ways in which an assertion can fail, each with what was seen.

use serde_json::Value;

use super::{Channel, Field, Finding, Key, Status, Tally, ToolCall};
use crate::hooks::{Flaw, Permission};
use crate::machine::{Call, Change, ChangeKind, Content, Entry, TreePath};

/// The judgement of one assertion.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// Why it does not hold, whether or not that was expected.
    pub mismatch: Option<Mismatch>,
}

/// How a text fails a test.
#[derive(Clone, Debug)]
pub enum TextFault {
    Lacks(String),
    Has(String),
    Differs(String),
    NoMatch(String),
}

#[derive(Clone, Debug)]
pub enum ToolFault {
    Missing(String),
    Forbidden(String),
    OutOfOrder(String),
    Denials,
}

/// How one path differs from what `changes` says.
#[derive(Clone, Debug)]
pub enum ChangeFault {
    Untouched(TreePath),
    OtherKind { expected: Option<ChangeKind>, change: Change },
    Unlisted(Change),
    Content(Box<Mismatch>),
}

#[derive(Clone, Debug)]
pub enum Mismatch {
    Exit {
        expected: u8,
        seen: u8,
    },
    Count {
        tally: Tally,
        expected: usize,
        seen: usize,
        sample: Vec<Finding>,
    },
    Json {
        query: String,
        expected: Value,
        seen: Vec<Value>,
    },
    /// No finding matches. The closest one differs in these fields.
    NoFinding {
        closest: Option<(Finding, Vec<Field>)>,
    },
    /// Every finding that matches is needed by another entry.
    FindingsTaken {
        matching: usize,
    },
    Multiplicity {
        expected: usize,
        seen: usize,
    },
    Present(Vec<Finding>),
    Extra(Vec<Finding>),
    Text {
        channel: Channel,
        fault: TextFault,
        seen: String,
        shown_to_user: bool,
    },
    Rule {
        rule: String,
        is_listed: bool,
        listed: Vec<String>,
    },
    NotAFile {
        path: TreePath,
        seen: Option<Entry>,
    },
    Bytes {
        path: TreePath,
        expected: Content,
        seen: Content,
    },
    FileText {
        path: TreePath,
        fault: TextFault,
        seen: String,
    },
    Mode {
        path: TreePath,
        expected: u32,
        seen: Option<u32>,
    },
    /// Paths changed that should have stayed.
    Touched(Vec<Change>),
    Changes(Vec<ChangeFault>),
    Unsettled(Vec<Change>),
    SecondRun(Box<Mismatch>),
    Calls {
        shim: String,
        seen: Vec<Call>,
    },
    Blocks {
        seen: bool,
        reasons: Vec<String>,
    },
    Permission {
        expected: Option<Permission>,
        seen: Option<Permission>,
    },
    Halts {
        seen: bool,
    },
    UpdatedInput {
        seen: Option<Value>,
    },
    NotFired(Vec<String>),
    Invalid(Vec<Flaw>),
    Log {
        name: String,
        expected: usize,
        seen: Option<usize>,
    },
    Exists(TreePath),
    /// What is wrong with the agent's tool calls, and those that it made.
    Tools {
        fault: ToolFault,
        made: Vec<ToolCall>,
    },
    NotLoaded(Vec<String>),
    Unfinished {
        unplayed: usize,
    },
    /// The case says `false`, and it holds.
    Holds(Key),
    /// The claim is about something that this surface did not look at. It counts as an error.
    Unobserved,
}
