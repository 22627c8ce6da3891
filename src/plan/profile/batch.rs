//! What a profile says of running its tool on several files at once.

use regex::Regex;

use super::query::pattern;
use crate::diagnostic::Diagnostics;
use crate::spec::profile::{self as spec, ConfigLookup};
use crate::yaml::{Text, texts};

#[derive(Debug)]
pub struct Batching {
    pub config: ConfigLookup,
    config_files: Vec<String>,
    alone: Option<Regex>,
    args: Option<Regex>,
}

impl Batching {
    pub(super) fn compile(
        spec: &spec::Batch,
        config_files: &[Text],
        problems: &mut Diagnostics,
    ) -> Self {
        let [alone, args] = [&spec.alone, &spec.args].map(|text| pattern(text.as_ref()?, problems));
        let config_files = texts(spec.files.as_deref().unwrap_or(config_files));
        Self { config: spec.config, config_files, alone, args }
    }

    pub fn admits_config(&self, path: &str, text: &str) -> bool {
        self.config_files.iter().any(|config| config == path)
            && self.alone.as_ref().is_none_or(|alone| !alone.is_match(text))
    }

    pub fn admits_arg(&self, arg: &str) -> bool {
        let found = self.args.as_ref().and_then(|args| args.find(arg));
        found.is_some_and(|found| found.len() == arg.len())
    }
}
