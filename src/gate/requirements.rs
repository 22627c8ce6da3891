//! What a profile and a suite ask of the real machine: programs and variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Entries, Text};
use crate::workspace::{Allowance, Env, Host, WorkspaceSetup};

const LLVM_COVERAGE: &str = "LLVM_PROFILE_FILE";
const GO_COVERAGE: &str = "GOCOVERDIR";

pub struct Requirements<'a> {
    pub host: &'a Host,
    /// The ruleset and the suite, as real paths. What is installed above them is the project's own.
    pub folders: Vec<PathBuf>,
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

    /// Lets a gate that is built for coverage write where the caller's variables tell it to.
    pub fn pass_coverage(&mut self) {
        self.pass([LLVM_COVERAGE, GO_COVERAGE]);
        // LLVM fills in each `%` of its path.
        let is_fixed = |folder: &&Path| !folder.to_string_lossy().contains('%');
        let of_llvm = self
            .host
            .var(LLVM_COVERAGE)
            .and_then(|file| Path::new(file).ancestors().skip(1).find(is_fixed));
        for folder in of_llvm
            .into_iter()
            .chain(self.host.var(GO_COVERAGE).map(Path::new))
            .filter(|folder| folder.is_absolute())
        {
            self.setup.allowance.add_writable(folder);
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

/// Adds a file's `writable` and `network` to what the files before it allow.
pub fn allow(
    allowance: &mut Allowance,
    (writable, network): (&[Text], Option<bool>),
    host: &Host,
    problems: &mut Diagnostics,
) {
    allowance.network = network.unwrap_or(allowance.network);
    for written in writable {
        let place = match Path::new(written.as_str()).strip_prefix("~") {
            _ if written.is_empty() || written.contains(['*', '$', '<', '\0']) => {
                Err("this is no plain path")
            }
            Ok(in_home) => {
                host.var("HOME").map(|home| Path::new(home).join(in_home)).ok_or("HOME is not set")
            }
            Err(_) => Ok(written.span.folder().join(&written.value)),
        };
        match place {
Ok(place) => allowance.add_writable(&host.cwd.join(place)),
Err(why) => problems.error(written, why, "name a file or a folder outside the workspace: from this file, from `~/` or from `/`"),
}
    }
}
