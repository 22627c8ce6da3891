//! Which files of a project its hooks may need. The whole project would be too much to copy for each case.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use regex::regex;
use walkdir::{DirEntry, WalkDir};

use crate::agents::{Mentions, Survey};
use crate::workspace::{RelPath, is_interpreters_cache};

const HOOKS_FOLDER: &str = ".claude/hooks/";
const SCRIPT_ENDINGS: [&str; 10] =
    ["sh", "bash", "zsh", "py", "js", "cjs", "mjs", "ts", "rb", "pl"];
/// A folder with more files is not the hooks' own.
const MOST_IN_A_FOLDER: usize = 200;
/// Past this many files, the scripts have led into the project's own code, and no more are read.
const MOST_FILES: usize = 1000;
/// A longer script is a bundle, which has what it needs.
const LONGEST_SCRIPT: u64 = 256 << 10;

#[derive(Default)]
pub struct Needs {
    pub files: BTreeMap<RelPath, Needed>,
    /// Credentials that a script leads to.
    pub private: BTreeSet<RelPath>,
    pub has_repository: bool,
}

pub struct Needed {
    pub source: Source,
    /// Its real place, if it is a script that is reached by a link.
    pub real: Option<RelPath>,
}

/// What leads to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Settings,
    /// It may name the file only in order to protect it.
    Script,
}

impl Needs {
    pub fn of(project: &Path, survey: &Survey) -> Self {
        let (mut folders, mut named) =
            (Folders { project, listed: HashSet::new() }, survey.files.clone());
        // A script there may load any other.
        if named.iter().any(|name| name.starts_with(HOOKS_FOLDER)) {
            named.extend(folders.files_among(folders.walk(HOOKS_FOLDER.as_ref()).into_iter()));
        }
        let mut waiting =
            VecDeque::from_iter(named.into_iter().map(|name| (name, Source::Settings)));
        let has_repository = survey.commands.iter().any(|text| asks_git(text));
        let (mut needs, mut linked) = (Self { has_repository, ..Self::default() }, HashSet::new());
        while let Some((name, source)) = waiting.pop_front() {
            let place = project.join(&name);
            let is_new = |path: &RelPath| !needs.files.contains_key(path) && place.is_file();
            let Some(path) = RelPath::parse(&name).ok().filter(is_new) else { continue };
            let text = (needs.files.len() < MOST_FILES).then(|| script_at(&place)).flatten();
            // An interpreter looks for a script's modules beside its real self.
            let real = text.as_ref().and_then(|_| real_path(&path, project));
            if let Some(real) = &real {
                waiting.push_front((real.to_string(), source));
            }
            // Links that loop give a script ever new paths.
            let is_read = real.clone().is_some_and(|real| !linked.insert(real));
            needs.files.insert(path, Needed { source, real });
            let Some(text) = text.filter(|_| !is_read) else { continue };
            needs.has_repository |= asks_git(&text);
            for name in folders.used_by(name.as_ref(), &text) {
                if leads_to_private(&name, project) {
                    needs.private.extend(RelPath::parse(&name));
                } else {
                    waiting.push_back((name, Source::Script));
                }
            }
        }
        needs
    }
}

/// Where in the project `path` leads, if that is elsewhere.
fn real_path(path: &RelPath, project: &Path) -> Option<RelPath> {
    let real = path.under(project).canonicalize().ok()?;
    let inside = real.strip_prefix(project.join(".").canonicalize().ok()?).ok()?;
    RelPath::parse(inside.to_str()?).ok().filter(|real| real != path)
}

fn leads_to_private(name: &str, project: &Path) -> bool {
    let real = RelPath::parse(name).ok().and_then(|path| real_path(&path, project));
    is_private(name) || real.is_some_and(|real| is_private(&real.to_string()))
}

/// A guard names credentials in order to protect them, and git may not know to ignore them.
fn is_private(path: &str) -> bool {
    let by_name = regex!(
        r"(^|/)(\.(git|aws|ssh)/|\.?secrets/|\.env\.|\.(envrc|dev\.vars|git-credentials|netrc|npmrc|pgpass|pypirc)$|(credentials|service-account)(\.json)?$|id_[a-z0-9]+$)"
    );
    by_name.is_match(path) || regex!(r"\.(env|pem|key|p12|pfx|tfstate|tfvars)$").is_match(path)
}

fn asks_git(text: &str) -> bool {
    regex!(r"rev-parse|symbolic-ref|--show-current|ls-files|check-ignore|--porcelain|--name-only")
        .is_match(text)
}

/// Its text, if it is a script.
fn script_at(place: &Path) -> Option<String> {
    let mut file = BufReader::new(File::open(place).ok()?.take(LONGEST_SCRIPT));
    let has_ending =
        place.extension().is_some_and(|own| SCRIPT_ENDINGS.iter().any(|one| own == *one));
    if !has_ending && !file.fill_buf().ok()?.starts_with(b"#!") {
        return None;
    }
    io::read_to_string(file).ok().filter(|text| (text.len() as u64) < LONGEST_SCRIPT)
}

/// Lists a project's folders, each of them once.
struct Folders<'a> {
    project: &'a Path,
    /// Whole folders, and globs for the files with one ending.
    listed: HashSet<PathBuf>,
}

impl Folders<'_> {
    fn used_by(&mut self, script: &Path, text: &str) -> Vec<String> {
        let (folder, ending) = (script.parent().unwrap_or(script), script.extension());
        let mentions = Mentions::of(text, self.project, folder);
        let neighbours = self.all_in(folder).unwrap_or_else(|| self.alike(folder, ending));
        let modules =
            ending.and_then(OsStr::to_str).into_iter().flat_map(|ending| mentions.modules(ending));
        let in_folders = mentions.folders().into_iter().flat_map(|path| self.all_in(&path));
        let named = mentions.files().into_iter().chain(modules);
        let of_git = text.contains("check-ignore").then(|| ".gitignore".to_owned());
        named.chain(neighbours).chain(in_folders.flatten()).chain(of_git).collect()
    }

    /// `None` for the project's root, and for a large folder.
    fn all_in(&mut self, folder: &Path) -> Option<Vec<String>> {
        if self.listed.contains(folder) {
            return Some(Vec::new());
        }
        let entries = self.walk(folder).into_iter();
        let own = entries.filter_entry(|entry| entry.file_name() != "node_modules");
        let files = (!folder.as_os_str().is_empty())
            .then(|| Vec::from_iter(self.files_among(own).take(MOST_IN_A_FOLDER + 1)))
            .filter(|all| all.len() <= MOST_IN_A_FOLDER)?;
        self.listed.insert(folder.to_owned());
        Some(files)
    }

    fn alike(&mut self, folder: &Path, ending: Option<&OsStr>) -> Vec<String> {
        if !self.listed.insert(folder.join("*").with_extension(ending.unwrap_or_default())) {
            return Vec::new();
        }
        let files = self.files_among(self.walk(folder).max_depth(1).into_iter());
        files.filter(|name| Path::new(name).extension() == ending).collect()
    }

    fn walk(&self, folder: &Path) -> WalkDir {
        WalkDir::new(self.project.join(folder).join(".")).sort_by_file_name()
    }

    fn files_among(
        &self,
        entries: impl Iterator<Item = walkdir::Result<DirEntry>>,
    ) -> impl Iterator<Item = String> {
        let paths = entries.flatten().map(DirEntry::into_path);
        let files = paths.filter(|path| path.is_file() && !is_interpreters_cache(path));
        files.map(|path| path.strip_prefix(self.project).unwrap_or(&path).display().to_string())
    }
}
