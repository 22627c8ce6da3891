//! A plugin's workflows: scripts that a prompt calls as it calls a skill.

use std::path::PathBuf;

use regex::{Regex, regex};

use super::Plugin;
use super::components::files;
use crate::base::yaml;

fn meta() -> &'static Regex {
    regex!(r#"(?s)export\s+const\s+meta\s*=\s*\{.*?\bname["']?\s*:\s*["'`]([^"'`]+)"#)
}

pub struct Workflow {
    pub path: PathBuf,
    /// From its `meta`. Without a name and a description there, it is not loaded.
    pub name: Option<String>,
}

impl Plugin {
    pub fn workflows(&self) -> Vec<Workflow> {
        let mut roots = self.manifest.paths("workflows", &self.folder);
        roots.push(self.folder.join("workflows"));
        let scripts = roots.iter().flat_map(|root| files(root, 1));
        let read = |path: PathBuf| {
            let source = yaml::read_source(&path).ok();
            let text = source
                .as_ref()
                .map(|source| source.text())
                .filter(|text| text.contains("description"));
            Workflow {
                name: text.and_then(|text| Some(meta().captures(text)?[1].to_owned())),
                path,
            }
        };
        scripts
            .filter(|path| path.extension().is_some_and(|ending| ending == "js"))
            .map(read)
            .collect()
    }
}
