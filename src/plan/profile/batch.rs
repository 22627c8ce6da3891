//! What a profile says of running its tool on several files at once.

use regex::Regex;

use super::query::pattern;
use crate::diagnostic::Diagnostics;
use crate::spec::profile::{self as spec, ConfigLookup};

#[derive(Debug)]
pub struct Batching {
    pub config: ConfigLookup,
    alone: Option<Regex>,
    args: Option<Regex>,
}

impl Batching {
    pub(super) fn compile(spec: &spec::Batch, problems: &mut Diagnostics) -> Self {
        let [alone, args] = [&spec.alone, &spec.args].map(|text| pattern(text.as_ref()?, problems));
        Self { config: spec.config, alone, args }
    }

    pub fn admits_config(&self, text: &str) -> bool {
        self.alone.as_ref().is_none_or(|alone| !alone.is_match(text))
    }

    pub fn admits_arg(&self, arg: &str) -> bool {
        let found = self.args.as_ref().and_then(|args| args.find(arg));
        found.is_some_and(|found| found.len() == arg.len())
    }
}
