//! One part of a run.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// One of `total` parts of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub total: u32,
    /// The same for every shard of one selection of cases against one set of targets.
    #[serde(default)]
    pub run: String,
    /// How many of its cases were not run, as under `--failed`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub left_out: usize,
}

impl Shard {
    /// It depends on the case's id alone, so adding a case moves no other.
    pub fn has(&self, id: &str) -> bool {
        number(&Sha256::digest(id)) % u64::from(self.total) + 1 == u64::from(self.index)
    }

    /// This shard of the run that `description` tells from others.
    pub fn of_run(&self, describe: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Self {
        let mut digest = Sha256::new();
        describe(&mut |part| {
            digest.update((part.len() as u64).to_be_bytes());
            digest.update(part);
        });
        Self { run: format!("{:016x}", number(&digest.finalize())), ..self.clone() }
    }
}

fn number(digest: &[u8]) -> u64 {
    digest.iter().take(8).fold(0, |hash, byte| (hash << 8) | u64::from(*byte))
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, total)| index.parse().ok().zip(total.parse().ok()));
        let (index, total) = parts
            .filter(|(index, total)| (1..=*total).contains(index))
            .ok_or("write K/N with K from 1 to N, such as 2/3")?;
        Ok(Self { index, total, run: String::new(), left_out: 0 })
    }
}

pub(super) fn is_zero(number: &usize) -> bool {
    *number == 0
}
