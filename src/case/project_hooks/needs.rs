//! Which files of a project its hooks may need. The whole project would be too much to copy for each case.

use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use regex::regex;
use walkdir::WalkDir;

use crate::agents::{AgentKind, Mentions, Survey};
use crate::workspace::{RelPath, is_interpreters_cache};

const SCRIPT_ENDINGS: [&str; 10] =
    ["sh", "bash", "zsh", "py", "js", "cjs", "mjs", "ts", "rb", "pl"];
/// A folder with more files is not the hooks' own.
const MOST_IN_A_FOLDER: usize = 200;
/// Past this many files, the scripts have led into the project's own code, and no more are read.
const MOST_FILES: usize = 1000;
/// A longer script is a bundle, which has what it needs.
const LONGEST_SCRIPT: u64 = 256 << 10;

pub struct Needs {
    pub files: BTreeSet<RelPath>,
    /// Whether a hook asks git about the project.
    pub has_repository: bool,
}

impl Needs {
    /// Settings count even if no hook can be read from them, since that may be their bug.
    pub fn of(project: &Path) -> Self {
        let Survey { files: named, commands, .. } = Survey::of(project, None);
        let settings = AgentKind::all().flat_map(|agent| agent.about().config_places);
        let mut waiting = VecDeque::from_iter(settings.map(ToString::to_string).chain(named));
        let mut needs = Self {
            files: BTreeSet::new(),
            has_repository: commands.iter().any(|text| asks_git(text)),
        };
        while let Some(name) = waiting.pop_front() {
            let place = project.join(&name);
            let is_new =
                place.is_file() && RelPath::parse(&name).is_ok_and(|path| needs.files.insert(path));
            if is_new
                && needs.files.len() <= MOST_FILES
                && let Some(text) = script_at(&place)
            {
                needs.has_repository |= asks_git(&text);
                let used = used_by(Path::new(&name), &text, project).into_iter();
                waiting.extend(used.filter(|name| !is_private(name)));
            }
        }
        needs
    }
}

/// A guard names credentials in order to protect them, and git may not know to ignore them.
fn is_private(path: &str) -> bool {
    let by_name = regex!(
        r"(^|/)(\.(git|aws|ssh)/|\.?secrets/|\.env\.|\.(envrc|netrc|npmrc|pypirc)$|credentials(\.json)?$|id_[a-z0-9]+$)"
    );
    by_name.is_match(path) || regex!(r"\.(env|pem|key|p12|pfx)$").is_match(path)
}

fn asks_git(text: &str) -> bool {
    regex!(r"rev-parse|symbolic-ref|--show-current|ls-files|--porcelain|--name-only").is_match(text)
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

fn used_by(script: &Path, text: &str, project: &Path) -> Vec<String> {
    let (mentions, ending) = (Mentions::of(text, project), script.extension());
    let folder = script.parent().unwrap_or(script);
    let neighbours = all_in(folder, project).unwrap_or_else(|| {
        files_in(folder, 1, project).filter(|name| Path::new(name).extension() == ending).collect()
    });
    let modules = ending.into_iter().flat_map(|ending| mentions.modules(ending));
    let in_folders = mentions.folders().into_iter().flat_map(|name| all_in(name.as_ref(), project));
    mentions
        .files()
        .into_iter()
        .chain(modules)
        .chain(neighbours)
        .chain(in_folders.flatten())
        .collect()
}

/// `None` for the project's root, and for a large folder.
fn all_in(folder: &Path, project: &Path) -> Option<Vec<String>> {
    let files = files_in(folder, usize::MAX, project).take(MOST_IN_A_FOLDER + 1);
    (!folder.as_os_str().is_empty())
        .then(|| Vec::from_iter(files))
        .filter(|all| all.len() <= MOST_IN_A_FOLDER)
}

fn files_in(folder: &Path, depth: usize, project: &Path) -> impl Iterator<Item = String> {
    let entries = WalkDir::new(project.join(folder).join(".")).max_depth(depth).sort_by_file_name();
    let own = entries.into_iter().filter_entry(|entry| entry.file_name() != "node_modules");
    let paths = own.flatten().map(walkdir::DirEntry::into_path);
    let files = paths.filter(|path| path.is_file() && !is_interpreters_cache(path));
    files.map(move |path| path.strip_prefix(project).unwrap_or(&path).display().to_string())
}
