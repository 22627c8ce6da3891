//! Finds the files of a project that a hook's command or script names.

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;

/// Each file with whose path a word or a quoted part of `text` ends. A path may also start in a
/// folder that `text` names, since that may be where it goes first.
pub fn files_named_in(text: &str, project: &Path) -> BTreeSet<String> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'`\\(){}[]<>=&|;,".contains(c));
    let quoted = regex!(r#""[^"\n]+"|'[^'\n]+'"#).find_iter(text);
    let names =
        BTreeSet::from_iter(words.chain(quoted.map(|it| it.as_str().trim_matches(['"', '\'']))));
    let folders =
        names.iter().filter_map(|name| tails(name).find(|tail| project.join(tail).is_dir()));
    let starts = BTreeSet::from_iter(folders.chain([""]));
    let file_of = |name, start| {
        let mut paths = tails(name).map(|tail| Path::new(start).join(tail));
        paths.find(|path| project.join(path).is_file()).map(|path| path.display().to_string())
    };
    names.iter().flat_map(|name| starts.iter().filter_map(|start| file_of(name, start))).collect()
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
