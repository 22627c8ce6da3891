//! `gateproof.yaml`.

use super::eval::Eval;
use super::laws::Laws;
use super::lint::Lint;
use super::machine::Machine;
use super::sweep::Sweep;
use crate::agents::AgentKind;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Node, Text, Timeout, apply, keys};
use crate::gate::spec::crashes::Crashes;
use crate::gate::spec::profile::Profile;
use crate::workspace::Variation;

/// The settings for every case below this file.
#[apply(keys)]
#[derive(Default)]
#[schemars(title = "gateproof.yaml")]
pub struct Suite {
    /// The version of the formats in this suite.
    #[schemars(range(min = 1, max = 1))]
    #[expect(dead_code, reason = "it is checked before the suite is decoded")]
    pub version: Option<Spanned<usize>>,
    /// How reports call the suite; its folder's name unless written.
    pub name: Option<Text>,
    /// A built-in profile's name, the path of a profile file, or a profile.
    #[schemars(with = "Option<Either<String, Profile>>")]
    pub target: Option<Node>,
    /// The rules under test, from this file: a plugin's root, a folder of rules, or a style.
    pub ruleset: Option<Text>,
    /// The Claude Code plugin whose hooks are tested, from this file.
    pub plugin: Option<Text>,
    /// The project whose own agent settings and hook scripts are tested, from this file.
    pub hooks_from: Option<Text>,
    /// The agents as which each case with a hook is run; `claude-code` unless written.
    pub agents: Option<Spanned<Vec<AgentKind>>>,
    /// The limit for each command.
    pub timeout: Option<Timeout>,
    /// The most CPU time that any one hook may take.
    pub max_cpu: Option<Timeout>,
    /// Whether a doubt fails its case; true unless written.
    pub strict: Option<bool>,
    /// Laws to switch off, each with `false`.
    pub laws: Option<Laws>,
    /// Signs of a crash to switch off or to add, by name. They beat the profile's.
    pub crashes: Crashes,
    /// Globs of logs and caches that no law and no `changes` looks at, beside the profile's. `~/` is HOME.
    pub state: Vec<Text>,
    /// Variables for every command.
    pub env: Entries<Text>,
    /// The caller's variables that commands may see.
    pub pass_env: Vec<Text>,
    /// Programs to put on the PATH: names on the caller's PATH, or paths from this file.
    pub tools: Vec<Text>,
    /// Whether `/usr/bin` and `/bin` are on the PATH; true unless written.
    pub system_path: Option<bool>,
    /// Paths outside the workspace that commands may write, from this file. `~/` is your own HOME.
    pub writable: Vec<Text>,
    /// Whether commands may reach other machines.
    pub network: Option<bool>,

    /// The variations that `--vary` tries; the profile's unless written.
    pub vary: Option<Vec<Variation>>,
    /// Machines of your own, by name: the path of a file, or a definition.
    pub machines: Entries<Either<Text, Machine>>,
    pub lint: Option<Lint>,
    pub eval: Option<Eval>,
    pub sweep: Option<Sweep>,
}
