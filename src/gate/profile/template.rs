//! Command lines with placeholders.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml::{Entries, Text};
use crate::gate::requirements::{Requirements, variables};
use crate::gate::spec::profile::CommandLine;
use crate::workspace::{Env, Launch, Owner, SCRIPTS, SYSTEM_FOLDERS, is_executable};

/// The placeholders that every template has, and that are known once the suite is loaded.
const FIXED: [&str; 4] = ["bin", "dir", "scripts", "caller_home"];

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Slot(String),
    /// It stands before `$path`, and is left out unless the path could be taken for a glob.
    LiteralPrefix(String),
}

/// The words of a command. A word that is one slot becomes any number of arguments.
#[derive(Clone, Debug, Default)]
pub struct Template(Vec<Vec<Piece>>);

/// The arguments for each slot, by its name.
pub type Bindings<'a> = [(&'a str, &'a [String])];

impl Template {
    pub(super) fn bin_and_args(bin: &str) -> Self {
        Self(vec![vec![Piece::Text(bin.to_owned())], vec![Piece::Slot("args".to_owned())]])
    }

    pub fn has(&self, slot: &str) -> bool {
        self.0.iter().flatten().any(|piece| matches!(piece, Piece::Slot(name) if name == slot))
    }

    /// The words with their slots filled. A word whose slot is empty is left out.
    pub fn words(&self, bindings: &Bindings<'_>) -> Vec<String> {
        let bound = |slot: &str| {
            bindings
                .iter()
                .find(|(name, _)| *name == slot)
                .map(|(_, values)| *values)
                .unwrap_or_default()
        };
        let mut words = Vec::new();
        for word in &self.0 {
            let fill = |starts: Vec<String>, piece: &Piece| {
                let ends = match piece {
                    Piece::Text(text) => std::slice::from_ref(text),
                    Piece::Slot(slot) => bound(slot),
                    Piece::LiteralPrefix(text)
                        if bound("path").iter().any(|path| is_like_a_glob(path)) =>
                    {
                        std::slice::from_ref(text)
                    }
                    Piece::LiteralPrefix(_) => return starts,
                };
                starts
                    .iter()
                    .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
                    .collect()
            };
            words.extend(word.iter().fold(vec![String::new()], fill));
        }
        words
    }

    /// The command to start. `args` go last if the template has no place for them.
    pub fn launch(&self, bindings: &Bindings<'_>) -> Launch {
        let mut words = self.words(bindings);
        words.extend(
            bindings
                .iter()
                .filter(|(slot, _)| *slot == "args" && !self.has(slot))
                .flat_map(|(_, args)| args.to_vec()),
        );
        let mut words = words.into_iter();
        Launch::new(Owner::Gate, words.next().unwrap_or_default(), words)
    }
}

fn is_like_a_glob(path: &str) -> bool {
    path.contains(['*', '?', '(', ')', '[', ']', '{', '}', '!', '#'])
}

/// Compiles the templates of one profile.
pub struct Templates<'a, 'h> {
    bin: String,
    required: &'a mut Requirements<'h>,
    pub literal_prefix: Option<String>,
    pub uses_bin: bool,
    pub uses_scripts: bool,
    /// The scripts that its commands run, and what they name with `$dir`.
    pub files: Vec<PathBuf>,
}

impl<'a, 'h> Templates<'a, 'h> {
    pub fn new(bin: String, required: &'a mut Requirements<'h>) -> Self {
        Self {
            bin,
            required,
            literal_prefix: None,
            uses_bin: false,
            uses_scripts: false,
            files: Vec::new(),
        }
    }

    /// A whole command, whose first word is a program.
    pub fn command(
        &mut self,
        line: &CommandLine,
        slots: &[&str],
        problems: &mut Diagnostics,
    ) -> Template {
        let mut template = self.arguments(line, slots, problems);
        match (line.first(), template.0.first_mut().map(Vec::as_mut_slice)) {
            (None, _) => problems.lacking(
                line,
                "the command is empty",
                "write the program and its arguments, such as [$bin, check, $path]",
            ),
            (Some(first), Some([Piece::Text(program)])) if !first.contains('$') => {
                self.provide(program, line)
            }
            _ => {}
        }
        template
    }

    pub fn arguments(
        &mut self,
        line: &CommandLine,
        slots: &[&str],
        problems: &mut Diagnostics,
    ) -> Template {
        Template(line.iter().map(|word| self.word(word, slots, problems)).collect())
    }

    pub fn variables(&mut self, entries: &Entries<Text>, problems: &mut Diagnostics) -> Env {
        let mut env = variables(entries, problems);
        for (name, value) in entries.iter() {
            env.insert(
                name.value.clone(),
                Template(vec![self.word(value, &[], problems)]).words(&[]).concat(),
            );
        }
        env
    }

    /// Makes a command's program reachable from the workspace. What is not found may still be a shim, or a file of the case.
    fn provide(&mut self, program: &mut String, line: &CommandLine) {
        // Our own scripts need no more than the system's interpreter.
        let is_ours = line.iter().any(|word| word.starts_with("$scripts/"));
        let is_system = |folder| is_executable(&Path::new(folder).join(&*program));
        if program.contains('/') {
            if let Some(found) = self.required.host.program(Path::new(program), line.span.folder())
            {
                *program = found.to_string_lossy().into_owned();
                self.files.push(found);
            }
        } else if !(is_ours
            && self.required.setup.system_path
            && SYSTEM_FOLDERS.into_iter().any(is_system))
        {
            self.required.provide(program);
        }
    }

    /// Only `$` before a lower-case name is a placeholder, so `$1` and `$HOME` reach a shell.
    fn word(&mut self, word: &Text, slots: &[&str], problems: &mut Diagnostics) -> Vec<Piece> {
        let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), word.as_str());
        let mut path_start = None;
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let length =
                after.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(after.len());
            let name = &after[..length];
            rest = if name.is_empty() {
                after.strip_prefix('$').unwrap_or(after)
            } else {
                &after[length..]
            };
            match name {
                "" => text.push('$'),
                "bin" => {
                    self.uses_bin = true;
                    text.push_str(&self.bin);
                }
                "dir" => {
                    let folder = self.required.host.cwd.join(word.span.folder());
                    path_start = Some(text.len());
                    text.push_str(&folder.components().collect::<PathBuf>().to_string_lossy());
                }
                "scripts" => {
                    self.uses_scripts = true;
                    text.push_str(SCRIPTS);
                }
                "caller_home" => text.push_str(
                    &self.required.host.var("HOME").unwrap_or_default().to_string_lossy(),
                ),
                _ if slots.contains(&name) => {
                    pieces.push(Piece::Text(std::mem::take(&mut text)));
                    pieces.extend(
                        self.literal_prefix
                            .clone()
                            .filter(|_| name == "path")
                            .map(Piece::LiteralPrefix),
                    );
                    pieces.push(Piece::Slot(name.to_owned()));
                }
                _ => {
                    let help = suggestion(name, FIXED.into_iter().chain(slots.iter().copied()));
                    problems.error(
                        word,
                        format!("unknown placeholder `${name}`"),
                        format!("{help} (a literal `$` is written `$$`)"),
                    );
                }
            }
        }
        text.push_str(rest);
        let named = path_start
            .filter(|_| pieces.is_empty() && !rest.is_empty())
            .map(|start| PathBuf::from(&text[start..]));
        self.files.extend(named.filter(|path| path.exists()));
        pieces.push(Piece::Text(text));
        pieces
    }
}
