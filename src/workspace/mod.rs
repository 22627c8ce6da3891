//! A case's workspace: its folders, environment, shims and processes.

mod access;
mod atomic;
mod cancel;
mod change;
mod containment;
mod edit;
mod entry;
mod executor;
mod fixture;
mod folders;
mod helpers;
mod host;
mod launch;
mod layout;
mod link_visits;
mod managers;
mod open_folder;
mod outside_watch;
mod path;
mod plugin_copy;
mod pool;
mod process;
#[cfg(target_os = "linux")]
mod read_events;
mod removal;
mod secrets;
mod setup;
mod shim;
mod snapshot;
mod spares;
mod spelling;
mod support;
mod tool;
mod variation;

pub use access::{Access, AccessWatch, LinkWatch};
pub use atomic::write_atomically;
pub use cancel::{Cancel, Interrupt};
pub use change::{Change, ChangeKind};
pub use containment::{
    AgentProcess, Allowance, Attempt, CaseTurn, Sharing, is_interpreters_cache, obstacle,
};
pub use edit::{Edit, EditKind};
pub use entry::{Content, TreeEntry};
pub use executor::{Executor, Proxy, Ran, StartError};
pub use fixture::{Fixture, FixtureError};
pub use folders::{FileError, Leftover, Naming, Workspace};
pub use helpers::Helpers;
pub use host::{Host, is_executable};
pub use launch::{Env, Launch, Owner, Stdin};
pub use layout::Layout;
pub use link_visits::LinkVisits;

pub use outside_watch::OutsideWatch;
pub use path::{PathSet, RelPath, Root, TreePath};
pub use plugin_copy::PluginCopy;
pub use pool::WorkspacePool;
pub use process::{Ending, Output, Partner, Say, Stream, Supervisor, shell_word};
pub use secrets::Secrets;
pub use setup::{
    SYSTEM_FOLDERS, SeededFile, SetupError, Variables, WorkspaceSetup, is_the_systems,
};
pub use shim::{ArgPattern, CallLogError, Shim, ShimAnswer, ShimCall};
pub use snapshot::{Scope, Snapshot, SnapshotError};
pub use spelling::Spelling;
pub use support::{SCRIPTS, Support};
pub use tool::Tool;
pub use variation::Variation;
