//! Something that a command tried, and that was refused.

use std::net::SocketAddr;

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// It reads as what follows "tried to".
#[derive(Clone, Debug, Display, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attempt {
    #[display("create {_0}")]
    Create(String),
    #[display("write to {_0}")]
    Write(String),
    #[display("remove or rename {_0}")]
    Remove(String),
    #[display("change the mode, owner or times of {_0}")]
    Restamp(String),
    #[display("reach {_0}{}", if _0.port() == 53 { ", to look up a name" } else { "" })]
    Reach(SocketAddr),
    #[display("write or connect from a process that cannot be looked into, {_0}")]
    Unseen(String),
}

impl Attempt {
    #[must_use]
    pub fn with_text(mut self, change: impl FnOnce(&str) -> String) -> Self {
        if let Self::Create(path) | Self::Write(path) | Self::Remove(path) | Self::Restamp(path) =
            &mut self
        {
            *path = change(path);
        }
        self
    }
}
