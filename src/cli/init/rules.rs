//! Recognises a repository of custom rules, by what each profile says that one looks like.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::base::builtin::Builtin;
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, decode_lossy};
use crate::case::user_files;
use crate::gate::pattern;
use crate::gate::profile::{installed_above, load_named};
use crate::gate::spec::profile::{FoundBy, Profile};

/// A larger file is no rule and no test.
const LARGEST_FILE: u64 = 4 << 20;

/// All paths start at the working directory.
pub struct RuleRepository {
    pub target: String,
    pub ruleset: Option<PathBuf>,
    /// Globs for its native tests.
    pub tests: Vec<PathBuf>,
    test_files: usize,
    /// The tool, if the project installs its own.
    pub bin: Option<PathBuf>,
}

impl RuleRepository {
    /// One for each ruleset of `target`, or else of the built-in profile that finds the most tests.
    pub fn find(target: Option<&str>, cwd: &Path) -> Vec<Self> {
        let files = Vec::from_iter(user_files::files_below(Path::new("."), usize::MAX));
        let targets = target.map_or_else(|| Builtin::Profile.names(), |target| vec![target]);
        let found = targets.into_iter().filter_map(|target| Self::all_of(target, &files, cwd));
        found
            .max_by_key(|all| all.iter().map(|one| one.test_files).sum::<usize>())
            .unwrap_or_default()
    }

    fn all_of(target: &str, files: &[PathBuf], cwd: &Path) -> Option<Vec<Self>> {
        let ignored = &mut Diagnostics::default();
        let profile = Profile::decode(&load_named(target, ignored)?, ignored)?;
        let of_rules = profile.ruleset.as_ref().and_then(|own| own.found_by.as_ref());
        let of_tests = profile.native.as_ref().and_then(|own| own.found_by.as_ref());
        let (rules, tests) = (matching(of_rules, files), matching(of_tests, files));
        if rules.is_empty() && tests.is_empty() {
            return None;
        }
        let folders = rules.iter().filter_map(|file| file.parent());
        let mut roots: Vec<_> = if of_rules.is_some_and(|sign| sign.at_root == Some(true)) {
            folders.collect()
        } else {
            user_files::common_folder(folders).into_iter().collect()
        };
        roots.sort_by_key(|root| root.components().count());

        // A test belongs to the nearest ruleset above it. One without tests is a fixture, if others have some.
        let mut by_root = BTreeMap::<&Path, Vec<&Path>>::new();
        for test in &tests {
            let root = roots.iter().rfind(|root| test.starts_with(root)).or(roots.first());
            by_root.entry(root.copied().unwrap_or(Path::new("."))).or_default().push(test);
        }
        by_root.extend(roots.iter().filter(|_| tests.is_empty()).map(|root| (*root, Vec::new())));
        let repository = |(root, tests): (&Path, Vec<&Path>)| Self {
            target: target.to_owned(),
            ruleset: profile.ruleset.as_ref().map(|_| root.to_owned()),
            tests: globs_for(&tests, of_tests.is_some_and(|sign| sign.files.ends_with('*'))),
            test_files: tests.len(),
            bin: profile
                .name
                .as_ref()
                .and_then(|name| installed_above(name.as_ref(), &[cwd.join(root)])),
        };
        Some(by_root.into_iter().map(repository).collect())
    }
}

/// The files that show the sign, and those that import one which does.
fn matching<'a>(sign: Option<&FoundBy>, files: &'a [PathBuf]) -> Vec<&'a Path> {
    let regex = |text| pattern(text, &mut Diagnostics::default());
    let compiled = sign.and_then(|sign| {
        let glob = GlobBuilder::new(&sign.files).literal_separator(true).build().ok()?;
        Some((glob.compile_matcher(), regex(&sign.pattern)?, sign.imports.as_ref().and_then(regex)))
    });
    let Some((glob, sign, imports)) = compiled else { return Vec::new() };
    let text = |file: &Path| {
        let is_small = file.metadata().is_ok_and(|own| own.len() <= LARGEST_FILE);
        let bytes = is_small.then(|| fs::read(file).ok()).flatten().unwrap_or_default();
        decode_lossy(&bytes).into_owned()
    };
    let candidates = files.iter().map(PathBuf::as_path).filter(|file| glob.is_match(file));
    let (mut found, others): (Vec<_>, Vec<_>) =
        candidates.partition(|file| sign.is_match(&text(file)));
    let stems = HashSet::<_>::from_iter(found.iter().filter_map(|file| file.file_prefix()));
    let imports_one = |file: &&Path| {
        imports.as_ref().is_some_and(|imports| {
            let is_found = |name: regex::Match<'_>| {
                Path::new(name.as_str()).file_prefix().is_some_and(|stem| stems.contains(stem))
            };
            imports.captures_iter(&text(file)).any(|import| import.get(1).is_some_and(is_found))
        })
    };
    found.extend(others.into_iter().filter(imports_one));
    found
}

/// One glob for each top folder and ending, wide enough for the tests that are added later. Tests that
/// may have any ending get one glob for all.
fn globs_for(tests: &[&Path], has_any_ending: bool) -> Vec<PathBuf> {
    if has_any_ending {
        let folder = user_files::common_folder(tests.iter().filter_map(|file| file.parent()));
        return Vec::from_iter(folder.map(|folder| folder.join("**")));
    }
    let mut groups = BTreeMap::<_, Vec<&Path>>::new();
    for (file, folder) in tests.iter().filter_map(|file| Some((file, file.parent()?))) {
        groups.entry((folder.iter().nth(1), ending(file))).or_default().push(folder);
    }
    let glob = |((_, ending), folders): ((_, String), Vec<&Path>)| {
        let common = user_files::common_folder(folders.iter().copied())?;
        let is_deep = folders.iter().any(|folder| *folder != common);
        Some(common.join(if is_deep { "**" } else { "" }).join(format!("*{ending}")))
    };
    groups.into_iter().filter_map(glob).collect()
}

/// With `.test` or `.spec` before it, since such a file lies among others that are no tests.
fn ending(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let start = [".test.", ".spec."].iter().find_map(|mark| name.rfind(mark)).or(name.rfind('.'));
    name[start.unwrap_or(0)..].to_owned()
}
