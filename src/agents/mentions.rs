//! Finds the files and folders of a project that a hook's command or script names.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use regex::regex;

/// The words and the quoted parts of a text. Each may end with a path in the project.
pub struct Mentions<'a> {
    names: BTreeSet<&'a str>,
    project: &'a Path,
}

impl<'a> Mentions<'a> {
    pub fn of(text: &'a str, project: &'a Path) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || "\"'`\\(){}[]<>=&|;,".contains(c));
        let quoted = regex!(r#""[^"\n]+"|'[^'\n]+'"#).find_iter(text);
        let quoted = quoted.map(|part| part.as_str().trim_matches(['"', '\'']));
        Self { names: words.chain(quoted).collect(), project }
    }

    /// A path may also start in a folder that the text names, since that may be where it goes first.
    pub fn files(&self) -> BTreeSet<String> {
        let starts =
            BTreeSet::from_iter(self.names.iter().filter_map(|name| self.folder(name)).chain([""]));
        let files_of = |name| starts.iter().filter_map(move |start| self.file(start, name));
        self.names.iter().flat_map(|name| files_of(name)).collect()
    }

    /// The files with this `ending` that are named without it, as `a/b` or `a.b`.
    pub fn modules(&self, ending: &OsStr) -> BTreeSet<String> {
        let paths = self.names.iter().filter(|name| name.contains(['/', '.']));
        let paths = paths
            .map(|name| if name.contains('/') { name.to_string() } else { name.replace('.', "/") });
        paths.filter_map(|path| self.file("", &format!("{path}.{}", ending.display()))).collect()
    }

    /// Those that are written as a path or a glob. A bare word is too often no folder's name.
    pub fn folders(&self) -> BTreeSet<&'a str> {
        let paths = self.names.iter().filter(|name| name.contains('/'));
        paths.filter_map(|path| self.folder(path.split(['*', '?']).next()?)).collect()
    }

    fn folder(&self, name: &'a str) -> Option<&'a str> {
        tails(name).find(|tail| self.project.join(tail).is_dir())
    }

    fn file(&self, start: &str, name: &str) -> Option<String> {
        let mut paths = tails(name).map(|tail| Path::new(start).join(tail));
        paths.find(|path| self.project.join(path).is_file()).map(|path| path.display().to_string())
    }
}

/// The relative paths with which `name` ends, the longest first.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let starts = name.match_indices('/').map(|(at, _)| at + 1);
    [0].into_iter().chain(starts).map(|at| &name[at..]).filter(|tail| {
        !matches!(*tail, "" | ".")
            && !tail.starts_with('/')
            && !tail.starts_with("./")
            && !tail.contains("..")
    })
}
