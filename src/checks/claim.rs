//! What a case claims.

use std::ops::RangeInclusive;
use std::sync::Arc;

use semver::VersionReq;
use serde_json::Value;

use super::{
    ChangeClaim, Channel, Count, DoubtKind, FileTest, Key, Law, Need, Switch, TextTest, ToolTest,
};
use crate::agents::hooks::Permission;
use crate::agents::{AgentKind, Decision};
use crate::base::diagnostic::{Source, Span};
use crate::gate::profile::Query;
use crate::gate::{Finding, Tally};
use crate::workspace::{ArgPattern, TreePath, Variation};

/// A block's place among those of its case, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

/// It is the same in every trial and every variation of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssertionId {
    pub block: BlockId,
    /// Its place in the block as it is written.
    pub position: usize,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub id: AssertionId,
    pub key: Key,
    /// Where it is written; its block, for a law or a default that is not.
    pub span: Span,
    pub claim: Claim,
    pub xfail: Option<Arc<Xfail>>,
    /// A law that the case neither writes nor names in an xfail.
    pub is_implied: bool,
}

#[derive(Clone, Debug)]
pub struct Xfail {
    pub reason: String,
    pub issue: Option<String>,
    pub versions: Option<VersionReq>,
    /// The variations that it is tied to. With none it applies to the plain case, and to all.
    pub vary: Vec<Variation>,
    /// The agents that it is for, or none for all.
    pub agents: Vec<AgentKind>,
    /// Whether the laws that a lost decision breaks may fail under it too.
    pub covers_causes: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Claim {
    Exit(u8),
    Count(Tally, usize),
    Json(Query, Value),
    /// A finding of its own, and with a count exactly that many in all.
    Reported(Finding, Option<Count>),
    Absent(Finding),
    /// No finding beyond the block's `Reported` ones, which may be marked in this file.
    Exact(Option<Arc<Source>>),
    /// Parts of what the gate says of work that it could not do.
    Diagnostics(Vec<String>),
    Text(Channel, TextTest),
    File(TreePath, FileTest),
    /// The file, or every file below the folder, keeps its bytes.
    Unchanged(TreePath),
    /// These paths change. With `only`, no others do, outside the journal folders.
    Changes {
        listed: Vec<ChangeClaim>,
        only: bool,
        journal: Vec<TreePath>,
    },

    Calls(String, Vec<Vec<ArgPattern>>),
    Blocks(bool),
    Permission(Option<Permission>),
    /// What rules and hooks decide together.
    Decision(RangeInclusive<Decision>),
    Halts(bool),
    UpdatedInput(Value),

    Log(String, usize),
    Exists(TreePath, bool),
    Tools(ToolTest),
    /// A script, run on the agent's end state, exits with this code.
    Script(String, u8),
    /// The agent's output passes all of these.
    Routes(Vec<TextTest>),

    /// The gate does not crash. Every block demands that; this is for an xfail to cover, and holds
    /// the text by which its crash is known.
    Survives(String),
    /// The block raises this doubt.
    Doubted(DoubtKind),
    Law(Arc<dyn Law>),
    /// A law that is written as `false`.
    Not(Box<Claim>),
}

impl Assertion {
    /// Whether it asserts that this law holds.
    pub fn upholds(&self, law: &Switch) -> bool {
        self.key == law.key && matches!(self.claim, Claim::Law(_))
    }

    pub fn is_law(&self) -> bool {
        matches!(self.claim.positive(), Claim::Law(_))
    }
}

impl Claim {
    pub fn expects_findings(&self) -> bool {
        matches!(self, Self::Reported(..) | Self::Count(_, 1..)) && !self.is_optional()
    }

    /// Whether it only allows a finding, and so cannot fail.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Reported(_, Some(count)) if count.least == 0)
    }

    /// The claim without its negation.
    pub fn positive(&self) -> &Self {
        match self {
            Self::Not(inner) => inner,
            other => other,
        }
    }

    /// The finding that it describes, if it is an entry of `report` or `absent`.
    pub fn entry(&self) -> Option<&Finding> {
        if let Self::Reported(wanted, _) | Self::Absent(wanted) = self {
            Some(wanted)
        } else {
            None
        }
    }

    pub fn needs(&self) -> Vec<Need<'_>> {
        match self {
            Self::Exit(_) => vec![Need::Exit],
            Self::Json(..) => vec![Need::Findings, Need::Document],
            Self::Count(..)
            | Self::Reported(..)
            | Self::Absent(_)
            | Self::Exact(_)
            | Self::Diagnostics(_) => {
                vec![Need::Findings]
            }
            Self::Text(..) | Self::Routes(_) => vec![Need::Text],
            Self::File(path, _) | Self::Exists(path, _) => vec![Need::File(path)],
            Self::Unchanged(path) => vec![Need::Existing(path), Need::File(path), Need::Changes],
            Self::Changes { listed, .. } => listed
                .iter()
                .map(|change| Need::File(&change.path))
                .chain([Need::Changes])
                .collect(),

            Self::Calls(shim, _) => vec![Need::Calls(shim)],
            Self::Blocks(_) | Self::Permission(_) | Self::Halts(_) | Self::Decision(_) => {
                vec![Need::Decision]
            }
            Self::UpdatedInput(_) => vec![Need::Answers],
            Self::Log(..) => vec![Need::Log],
            Self::Tools(_) => vec![Need::Session],
            Self::Script(script, _) => vec![Need::Script(script)],
            Self::Survives(_) | Self::Doubted(_) => vec![Need::Symptoms],
            Self::Law(law) => law.needs(),
            Self::Not(law) => law.needs(),
        }
    }
}
