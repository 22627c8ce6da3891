//! Which files of a project its hooks may need. The whole project would be too much to copy for each case.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use crate::agents::{AgentKind, Survey, files_named_in};
use crate::workspace::{RelPath, is_interpreters_cache};

const SCRIPT_ENDINGS: [&str; 10] =
    ["sh", "bash", "zsh", "py", "js", "cjs", "mjs", "ts", "rb", "pl"];
/// A folder with more files is not the hooks' own.
const MOST_NEIGHBOURS: usize = 200;
/// A longer script is a bundle, which has what it needs.
const LONGEST_SCRIPT: u64 = 256 << 10;

#[derive(Default)]
pub struct Needs {
    pub files: BTreeSet<RelPath>,
    /// Whether a hook asks git where the project is.
    pub has_repository: bool,
}

impl Needs {
    /// Settings count even if no hook can be read from them, since that may be their bug.
    pub fn of(project: &Path) -> Self {
        let Survey { files, commands, .. } = Survey::of(project, None);
        let settings = AgentKind::all().flat_map(|agent| agent.about().config_places);
        let mut waiting = Vec::from_iter(settings.map(ToString::to_string).chain(files));
        let mut texts = commands;
        let named =
            BTreeSet::from_iter(texts.iter().flat_map(|text| files_named_in(text, project)));
        let scripts = named.iter().filter(|name| script_at(&project.join(name)).is_some());
        waiting.extend(scripts.flat_map(|script| neighbours_of(Path::new(script), project)));

        let mut files = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            let place = project.join(&name);
            let is_new =
                place.is_file() && RelPath::parse(&name).is_ok_and(|path| files.insert(path));
            if let Some(script) = is_new.then(|| script_at(&place)).flatten() {
                waiting.extend(files_named_in(&script, project));
                texts.push(script);
            }
        }
        files.retain(|path| !path.as_path().starts_with(".git"));
        Self { files, has_repository: texts.iter().any(|text| text.contains("rev-parse")) }
    }
}

/// Its text, if it is a script.
fn script_at(place: &Path) -> Option<String> {
    let file = File::open(place).ok()?;
    let text = io::read_to_string(file.take(LONGEST_SCRIPT)).ok()?;
    let has_ending =
        place.extension().is_some_and(|own| SCRIPT_ENDINGS.iter().any(|one| own == *one));
    Some(text).filter(|text| {
        (has_ending || text.starts_with("#!")) && (text.len() as u64) < LONGEST_SCRIPT
    })
}

/// All in its folder, if that is its own. Otherwise the files beside it with the same ending.
fn neighbours_of(script: &Path, project: &Path) -> Vec<String> {
    let folder = script.parent().unwrap_or(script);
    let files = |depth| {
        let entries = WalkDir::new(project.join(folder).join(".")).max_depth(depth).into_iter();
        let own = entries.filter_entry(|entry| entry.file_name() != "node_modules").flatten();
        own.map(walkdir::DirEntry::into_path)
            .filter(|path| path.is_file() && !is_interpreters_cache(path))
    };
    let mut found = Vec::from_iter(files(usize::MAX).take(MOST_NEIGHBOURS + 1));
    if folder.as_os_str().is_empty() || found.len() > MOST_NEIGHBOURS {
        found = files(1).filter(|path| path.extension() == script.extension()).collect();
    }
    found
        .iter()
        .map(|path| path.strip_prefix(project).unwrap_or(path).display().to_string())
        .collect()
}
