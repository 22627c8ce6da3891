//! Finds the files and folders of a project that a hook's command or script names.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::regex;

/// A text that leads to more folders than this names them by chance.
const MOST_STARTS: usize = 100;
/// Nearly any word is a name in these.
const CROWDED: [&str; 3] = [".git", "node_modules", "site-packages"];

/// The words and the quoted parts of a text. Each may end with a path in the project.
pub struct Mentions<'a> {
    text: &'a str,
    names: BTreeSet<&'a str>,
    project: &'a Path,
    /// The text's own folder and those above it.
    around: Vec<Start>,
    /// Those that it leads to, also name by name, as `root / "a" / "b"` does.
    named: Vec<Start>,
}

/// A folder of the project in which a path may start.
struct Start {
    path: PathBuf,
    entries: HashSet<String>,
}

impl<'a> Mentions<'a> {
    /// `text` stands in `folder` of the project.
    pub fn of(text: &'a str, project: &'a Path, folder: &Path) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || "\"'`\\(){}[]<>=&|;,".contains(c));
        let quoted = regex!(r#""[^"\n]+"|'[^'\n]+'"#).find_iter(text);
        let quoted = quoted.map(|part| part.as_str().trim_matches(['"', '\'']));
        let around = folder.ancestors().map(|above| Start::at(above.to_owned(), project)).collect();
        let mut own =
            Self { text, names: words.chain(quoted).collect(), project, around, named: Vec::new() };
        for index in 0..MOST_STARTS {
            let Some(start) = own.starts().nth(index) else { break };
            let below = own.names.iter().filter_map(|name| own.find(start, name, Path::is_dir));
            let is_new = |path: &PathBuf| {
                own.starts().all(|known| known.path != *path)
                    && !CROWDED.iter().any(|name| path.ends_with(name))
            };
            let new = BTreeSet::from_iter(below.filter(is_new));
            own.named.extend(new.into_iter().map(|path| Start::at(path, project)));
        }
        own
    }

    pub fn files(&self) -> BTreeSet<String> {
        self.names.iter().flat_map(|name| self.files_called(name)).collect()
    }

    /// The files with this `ending` that are named without it, as `a/b`, `a.b` or `import b`.
    pub fn modules(&self, ending: &str) -> BTreeSet<String> {
        // Any other bare word would lead into the project's own code.
        let imports = regex!(r"(?m)^\s*(?:from|import) [\w., ]+").find_iter(self.text);
        let imported = imports.flat_map(|line| line.as_str().trim().split([' ', ',']));
        let paths = self.names.iter().copied().filter(|name| name.contains(['/', '.']));
        let spellings = |name: &str| {
            if name.contains('/') {
                vec![format!("{name}.{ending}"), format!("{name}.json")]
            } else {
                vec![format!("{}.{ending}", name.replace('.', "/"))]
            }
        };
        let names = paths.chain(imported).flat_map(spellings);
        names.flat_map(|name| self.files_called(&name)).collect()
    }

    /// Those that are written as a path or a glob. A bare word is too often no folder's name.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let paths = self.names.iter().filter(|name| name.contains('/'));
        let paths = paths.filter_map(|path| path.split(['*', '?']).next());
        let find =
            |path| self.around.iter().filter_map(move |start| self.find(start, path, Path::is_dir));
        paths.flat_map(find).collect()
    }

    fn starts(&self) -> impl Iterator<Item = &Start> {
        self.around.iter().chain(&self.named)
    }

    fn files_called(&self, name: &str) -> Vec<String> {
        let files = self.starts().filter_map(|start| self.find(start, name, Path::is_file));
        files.map(|path| path.display().to_string()).collect()
    }

    /// The longest end of `name` that is there below `start`.
    fn find(&self, start: &Start, name: &str, is_wanted: fn(&Path) -> bool) -> Option<PathBuf> {
        let is_listed =
            |tail: &&str| tail.split('/').next().is_some_and(|first| start.entries.contains(first));
        let mut paths = tails(name).filter(is_listed).map(|tail| start.path.join(tail));
        paths.find(|path| is_wanted(&self.project.join(path)))
    }
}

impl Start {
    fn at(path: PathBuf, project: &Path) -> Self {
        let listed = fs::read_dir(project.join(&path).join(".")).into_iter().flatten().flatten();
        Self { entries: listed.flat_map(|entry| entry.file_name().into_string()).collect(), path }
    }
}

/// The parts with which `name` ends, the longest first. None leads upwards.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let starts = name.match_indices('/').map(|(at, _)| at + 1);
    [0].into_iter().chain(starts).map(|at| &name[at..]).filter(|tail| !tail.contains(".."))
}
