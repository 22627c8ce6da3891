//! What a profile and a suite ask of the real machine: programs and variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Entries, Text};
use crate::workspace::{Env, Host, WorkspaceSetup};

pub struct Requirements<'a> {
    pub host: &'a Host,
    pub setup: WorkspaceSetup,
    pub missing: Vec<Diagnostic>,
}

impl Requirements<'_> {
    pub fn add_tools(&mut self, tools: &[Text]) {
        for tool in tools {
            let path = Path::new(&tool.value);
            match self.host.program(path, tool.span.folder()) {
                Some(program) => {
                    self.link(&path.file_name().unwrap_or_default().to_string_lossy(), program)
                }
                None => self.missing.push(
                    Diagnostic::at(&tool.span, format!("the tool `{}` was not found", tool.value))
                        .help("install it and put it on your PATH"),
                ),
            }
        }
    }

    pub fn link(&mut self, name: &str, program: PathBuf) {
        self.setup.tools.insert(name.to_owned(), program);
    }

    /// Passes the caller's values through. They replace the defaults that a profile has set.
    pub fn pass<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let values: BTreeMap<_, _> = names
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), self.host.var(name)?.to_owned())))
            .collect();
        self.setup.env.retain(|name, _| !values.contains_key(name));
        self.setup.passed.extend(values);
    }
}

/// Checks that each entry can be a variable of a process.
pub fn variables(entries: &Entries<Text>, problems: &mut Diagnostics) -> Env {
    for (name, value) in entries.iter() {
        if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
            problems.error(
                name,
                "this cannot be a variable",
                "a name is not empty and has no `=`, and neither it nor its value holds a NUL",
            );
        }
    }
    entries.iter().map(|(name, value)| (name.value.clone(), value.value.clone())).collect()
}
