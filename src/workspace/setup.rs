//! What a workspace starts with, and the making of one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use super::fixture::FixtureError;
use super::{
    Allowance, Env, FileError, Fixture, Helpers, Layout, Naming, RelPath, Root, Secrets, Shim,
    Support, Tool, TreePath, Workspace, WorkspacePool,
};

pub const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];

pub fn is_the_systems(program: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| program.starts_with(folder))
}

const UTF8_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The parts of a locale besides its character set. As `C` they sort and format alike on every
/// system, and a program reads no file for them, which is a tenth of a small command's time.
const PLAIN_CATEGORIES: [&str; 11] = [
    "LC_ADDRESS",
    "LC_COLLATE",
    "LC_IDENTIFICATION",
    "LC_MEASUREMENT",
    "LC_MESSAGES",
    "LC_MONETARY",
    "LC_NAME",
    "LC_NUMERIC",
    "LC_PAPER",
    "LC_TELEPHONE",
    "LC_TIME",
];

/// `git status` would otherwise try to write in a repository that it is only asked about.
const NO_INDEX_REFRESH: (&str, &str) = ("GIT_OPTIONAL_LOCKS", "0");

/// A workspace's whole environment.
pub type Variables = BTreeMap<Cow<'static, str>, Cow<'static, OsStr>>;

/// A workspace that could not be made.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("cannot make a workspace in {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error(transparent)]
    Fixture(#[from] FixtureError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A file written from YAML. Its text may hold placeholders.
#[derive(Clone, Debug, PartialEq)]
pub struct SeededFile {
    pub text: String,
    pub mode: u32,
}

/// Everything that is in a workspace before its first command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkspaceSetup {
    pub fixture: Fixture,
    pub files: BTreeMap<TreePath, SeededFile>,
    pub shims: BTreeMap<String, Shim>,
    /// Real programs to put on the PATH, by the name that they get there.
    pub tools: BTreeMap<String, Tool>,
    /// Links in HOME to folders of the caller's.
    pub borrowed: BTreeMap<RelPath, PathBuf>,
    /// The caller's variables that are passed through.
    pub passed: BTreeMap<String, OsString>,
    pub env: Env,
    /// Whether `/usr/bin` and `/bin` are on the PATH.
    pub system_path: bool,
    pub helpers: Helpers,
    /// The limit for each command.
    pub timeout: Duration,
    pub allowance: Allowance,
    pub support: Arc<Support>,
}

impl WorkspaceSetup {
    /// The bytes of a file that the project starts with.
    pub fn bytes_of(&self, path: &RelPath) -> Option<Vec<u8>> {
        self.files
            .get(&path.in_project())
            .map(|file| file.text.clone().into_bytes())
            .or_else(|| self.fixture.read(path).ok())
    }

    pub(super) fn build(
        &self,
        workspaces: &WorkspacePool,
        naming: Naming,
    ) -> Result<Workspace, SetupError> {
        let in_parent = |error| SetupError::Folder(workspaces.folder().to_owned(), error);
        let workspace = workspaces
            .take(naming)
            .map_err(in_parent)?
            .with_secrets(Secrets::among(&self.passed))
            .with_room_for_sockets();
        let layout = workspace.layout();
        self.fixture.copy_to(layout.project())?;
        for (place, file) in &self.files {
            let root = layout.root(place.root);
            let replaces_its_own = place.root == Root::Project && self.fixture.has(&place.path);
            if !replaces_its_own && layout.locate(place).is_file() {
                return Err(FixtureError::SameName(place.path.clone()).into());
            }
            workspace.write(root, &place.path, layout.expand(&file.text).as_bytes())?;
            workspace.set_mode(root, &place.path, file.mode)?;
        }
        for (name, shim) in &self.shims {
            shim.install(name, layout).map_err(in_parent)?;
        }
        for (name, tool) in self.tools.iter().filter(|(name, _)| !self.shims.contains_key(*name)) {
            tool.install(&layout.bin().join(name)).map_err(in_parent)?;
        }
        for (place, folder) in &self.borrowed {
            let link = place.under(layout.home());
            // What the case itself puts there wins.
            if !link.exists() {
                fs::create_dir_all(place.split().0.under(layout.home()))
                    .and_then(|()| symlink(folder, link))
                    .map_err(in_parent)?;
            }
        }
        self.helpers.install(layout, &self.program_folders(layout)).map_err(in_parent)?;
        Ok(workspace)
    }

    fn program_folders(&self, layout: &Layout) -> Vec<PathBuf> {
        let of_system = SYSTEM_FOLDERS.into_iter().filter(|_| self.system_path).map(PathBuf::from);
        [layout.bin()].into_iter().chain(of_system).collect()
    }

    pub(super) fn environment(&self, layout: &Layout) -> Variables {
        let home = layout.home();
        let search_path = self.helpers.search_path(layout, &self.program_folders(layout)).into();
        let places = [
            ("HOME", home.to_owned()),
            ("PATH", search_path),
            ("TMPDIR", layout.tmp_for_commands()),
            ("XDG_CACHE_HOME", home.join(".cache")),
            ("XDG_CONFIG_HOME", home.join(".config")),
            ("XDG_DATA_HOME", home.join(".local/share")),
            ("XDG_RUNTIME_DIR", layout.tmp_for_commands()),
            ("XDG_STATE_HOME", home.join(".local/state")),
        ];
        let places = places.map(|(name, path)| (name.into(), path.into_os_string().into()));
        let constants = [("LANG", UTF8_LOCALE), ("NO_COLOR", "1"), NO_INDEX_REFRESH, ("TZ", "UTC")]
            .into_iter()
            .chain(PLAIN_CATEGORIES.map(|name| (name, "C")))
            .map(|(name, value)| (name.into(), OsStr::new(value).into()));
        let written =
            self.env.iter().map(|(name, value)| (name.clone(), layout.expand(value).into()));
        let chosen = self.passed.clone().into_iter().chain(written);
        let mut variables: Variables = constants.chain(places).collect();
        variables.extend(chosen.map(|(name, value)| (name.into(), value.into())));
        variables
    }

    /// Whether the workspace starts with something at `path`.
    pub fn has_at_or_below(&self, path: &TreePath) -> bool {
        self.has(path) || self.files.keys().any(|file| path.holds(file))
    }

    pub fn has(&self, path: &TreePath) -> bool {
        self.files.contains_key(path)
            || (path.root == Root::Project && self.fixture.has(&path.path))
    }
}
