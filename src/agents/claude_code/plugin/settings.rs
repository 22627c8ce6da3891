//! A settings file, as far as it bears on hooks.

use std::path::Path;

use super::{Hooks, schema};
use crate::agents::hooks::{Defect, DefectKind, Loss};
use crate::base::diagnostic::{Diagnostic, Source};
use crate::base::yaml;
use crate::base::yaml::Node;

#[derive(Debug)]
pub struct Settings {
    pub hooks: Hooks,
    /// `None` if Claude Code refuses the file.
    pub node: Option<Node>,
}

impl Settings {
    /// Reads the file that messages call `name`.
    pub fn read(path: &Path, name: &str) -> Self {
        let source = yaml::read_source(path).map(|source| Source::new(name, source.text()));
        let mut node = source.as_ref().ok().and_then(|source| yaml::parse_json(source).ok());
        let mut hooks = Hooks::default();
        hooks.add_file(source, false);
        if let Some((span, help)) = node.as_ref().and_then(schema::of_settings) {
            let message = "this setting has the wrong type, so the whole file is ignored";
            let diagnostic = Diagnostic::at(span, message).help(help);
            hooks.defects.push(Defect {
                kind: DefectKind::Schema,
                loss: Loss::Everything,
                diagnostic,
            });
        }
        if hooks.defects.iter().any(|defect| defect.loss == Loss::Everything) {
            hooks.handlers.clear();
            node = None;
        }
        Self { hooks, node }
    }
}
