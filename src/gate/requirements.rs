//! What a profile and a suite ask of the real machine: programs and variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Entries, Text};
use crate::workspace::{Allowance, Env, Host, RelPath, Tool, WorkspaceSetup, is_the_systems};

const LLVM_COVERAGE: &str = "LLVM_PROFILE_FILE";
const GO_COVERAGE: &str = "GOCOVERDIR";

pub struct Requirements<'a> {
    pub host: &'a Host,
    /// The ruleset and the suite, as real paths. What is installed above them is the project's own.
    pub folders: Vec<PathBuf>,
    /// The plain variables that the files set, by which a version manager may choose.
    pub chosen: Env,
    pub setup: WorkspaceSetup,

    pub missing: Vec<Diagnostic>,
}

impl Requirements<'_> {
    /// Notes a file's variables. Those of an earlier call win.
    pub fn choose(&mut self, entries: &Entries<Text>) {
        for (name, value) in entries.iter() {
            if !value.contains(['<', '$']) && !["PATH", "HOME"].contains(&name.as_str()) {
                self.chosen.entry(name.value.clone()).or_insert_with(|| value.value.clone());
            }
        }
    }

    /// The program that the caller's shell would end up in, if it started `found`.
    pub fn behind_shims(&mut self, found: PathBuf) -> PathBuf {
        // A manager is asked without containment, so it must be the caller's own.
        let name = Path::new(found.file_name().unwrap_or_default());
        if self.host.on_path(name).all(|own| own != found) {
            return found;
        }
        self.host.behind_shims(&found, &self.chosen).unwrap_or_else(|error| {
            self.missing.push(
                Diagnostic::new(error.to_string())
                    .help("install or choose a version for this folder"),
            );
            found
        })
    }

    pub fn add_tools(&mut self, tools: &[Text]) {
        for tool in tools {
            let path = Path::new(&tool.value);
            match self.host.program(path, tool.span.folder()) {
                Some(found) => {
                    let program = self.behind_shims(found);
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

    /// Puts `program` on the PATH, with what it needs of the caller's in order to start.
    pub fn link(&mut self, name: &str, program: PathBuf) {
        let tool = Tool::at(program);
        let interpreter = tool.interpreter();
        self.setup.passed.extend(
            tool.python_user_base(self.host).map(|base| ("PYTHONUSERBASE".to_owned(), base.into())),
        );
        self.setup.passed.extend(self.host.choices_for(&tool.path));
        self.setup.tools.insert(name.to_owned(), tool);
        if let Some(interpreter) = interpreter {
            self.provide(&interpreter);
        }
    }

    /// Makes `name` the program that it is to the caller, if it is any.
    pub fn provide(&mut self, name: &str) {
        let is_there = |found: &PathBuf| {
            self.setup.tools.contains_key(name) || (self.setup.system_path && is_the_systems(found))
        };
        if let Some(found) =
            self.host.on_path(Path::new(name)).next().filter(|found| !is_there(found))
        {
            let program = self.behind_shims(found);
            self.link(name, program);
        }
    }

    /// Links each place in HOME to the first of its folders that the caller has.
    pub fn borrow(&mut self, entries: &Entries<Vec<Text>>, problems: &mut Diagnostics) {
        for (place, folders) in entries.iter() {
            let Some(Ok(in_home)) = place.strip_prefix("~/").map(RelPath::parse) else {
                problems.error(
                    place,
                    "this is no place in HOME",
                    "write a path that starts with `~/`",
                );
                continue;
            };
            let real = |folder: &Text| {
                let (start, rest) = folder.split_once('/')?;
                let variable = if start == "~" { "HOME" } else { start.strip_prefix('$')? };
                Some(self.host.cwd.join(self.host.var(variable)?).join(rest))
            };
            for folder in folders
                .iter()
                .filter(|folder| !folder.starts_with(['~', '$']) || !folder.contains('/'))
            {
                problems.error(
                    folder,
                    "this is no folder of the caller's",
                    "start it with `~/` or with `$NAME/`",
                );
            }
            let found = folders.iter().filter_map(real).find(|folder| folder.is_dir());
            self.setup.borrowed.extend(found.map(|folder| (in_home, folder)));
        }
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
            Err(why) => problems.error(
                written,
                why,
                "name a file or a folder outside the workspace: \
                 from this file, from `~/` or from `/`",
            ),
        }
    }
}
