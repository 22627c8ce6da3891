//! A compiled `gateproof.yaml`, with the command line's flags laid over it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use super::agents::{Agents, agents_of};
use super::machines::Machines;
use super::project_hooks::ProjectHooks;
use super::spec::SUITE_FILE;
use super::spec::eval::Eval;
use super::spec::laws::Laws;
use super::{Overrides, spec, user_files};
use crate::agents::claude_code::plugin::Plugin;
use crate::agents::hooks::Installation;
use crate::base::diagnostic::{Diagnostic, Diagnostics, shortest, tidy};
use crate::base::yaml;
use crate::base::yaml::{Decode, Node, Text};
use crate::checks::{MayChange, Site, Surface, Switch};
use crate::gate::profile::{Context, Profile, compile_globs};
use crate::gate::requirements::{Requirements, allow, variables};
use crate::gate::{Signs, profile};
use crate::workspace::{Env, Host, PathSet, Support, Variation, WorkspaceSetup};

const FORMAT_VERSION: usize = 1;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// A suite, or why it cannot be used.
pub type SuiteResult = Result<Arc<Suite>, Arc<[Diagnostic]>>;

#[derive(Debug)]
pub struct Suite {
    pub name: Option<String>,
    pub folder: PathBuf,
    pub profile: Option<Profile>,
    /// The real path of the rules under test.
    pub ruleset: Option<PathBuf>,
    pub plugin: Option<Arc<Plugin>>,
    pub project_hooks: Option<ProjectHooks>,
    pub agents: Agents,
    pub installation: Installation,
    pub is_strict: bool,
    pub max_cpu: Option<Duration>,
    pub laws: Laws,
    pub signs: Signs,
    pub eval: Eval,
    pub sweep: spec::sweep::Sweep,
    pub vary: Vec<Variation>,
    /// What the workspaces of all its cases have in common.
    pub setup: WorkspaceSetup,
    pub(super) machines: Machines,
    /// The paths that no law looks at: the profile's `state`, and its own.
    pub state: PathSet,
    pub host: Host,
    /// The programs that were not found.
    missing: Vec<Diagnostic>,
}

impl Suite {
    /// What decides whether a block of this suite is held to `law`.
    pub fn site<'a>(
        &'a self,
        law: &Switch,
        surface: Surface,
        may_change: &'a MayChange,
    ) -> Site<'a> {
        Site {
            surface,
            profile: self.profile.as_ref(),
            of_suite: self.laws.setting(law),
            is_strict: self.is_strict,
            is_contained: self.setup.allowance.is_enforced(),
            may_change,
        }
    }

    /// The files and folders on which all its cases depend.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let of_profile =
            self.profile.iter().flat_map(|profile| profile.files.iter().chain(&profile.bin));
        let of_plugin = self.plugin.iter().map(|plugin| &plugin.root);
        let paths = of_profile
            .chain(of_plugin)
            .chain(self.setup.tools.values().map(|tool| &tool.path))
            .cloned();
        let of_project = self.project_hooks.iter().flat_map(ProjectHooks::originals);
        paths.chain(of_project).chain([self.folder.join(SUITE_FILE)]).collect()
    }

    /// The command that lists the rules under test, and the path that it is given.
    pub fn rule_listing(&self) -> Option<(&Arc<Context>, &Path)> {
        let profile = self.profile.as_ref()?;
        match &self.ruleset {
            Some(ruleset) => Some((profile.ruleset.as_ref()?.rules.as_ref()?, ruleset)),
            None => Some((profile.rules.as_ref()?, Path::new("."))),
        }
    }

    /// Its cases compile without the programs that it names, and cannot run.
    pub fn require_programs(&self) -> Result<(), Vec<Diagnostic>> {
        if self.missing.is_empty() { Ok(()) } else { Err(self.missing.clone()) }
    }

    /// Reads the suite in `folder`, which need not have a `gateproof.yaml`.
    pub fn load(
        folder: &Path,
        overrides: &Overrides,
        host: &Host,
    ) -> Result<Self, Vec<Diagnostic>> {
        let suite = Self::load_for_hooks(folder, overrides, host)?;
        // With a file and nothing to test named in it, the hooks are each project's own.
        let has_own_hooks = suite.plugin.is_some() || folder.join(SUITE_FILE).exists();
        if suite.profile.is_none() && (!has_own_hooks || overrides.bin.is_some()) {
            let help = "write a gateproof.yaml there with `target:` for a linter, or `plugin:` or `hooks_from:` for hooks; or pass --target or --plugin";
            return Err(vec![
                Diagnostic::new(format!("the suite in {} has no target", folder.display()))
                    .help(help),
            ]);
        }
        Ok(suite)
    }

    /// The same, where it need name nothing to test.
    pub fn load_for_hooks(
        folder: &Path,
        overrides: &Overrides,
        host: &Host,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut problems = Diagnostics::default();
        let file = tidy(&folder.join(SUITE_FILE));
        let spec = if file.exists() {
            Self::read(&file, &mut problems)
        } else {
            Some(spec::suite::Suite::default())
        };
        let suite =
            spec.and_then(|spec| Self::compile(folder, spec, overrides, host, &mut problems));
        problems.finish(suite)
    }

    /// A `gateproof.yaml` as it is written.
    pub fn read(file: &Path, problems: &mut Diagnostics) -> Option<spec::suite::Suite> {
        let node = yaml::load(file, problems)?;
        // A newer format has keys that we would call unknown, so this comes first and alone.
        let version =
            node.get("version").and_then(|version| Some((version, version.number::<usize>()?)));
        if let Some((node, version)) = version.filter(|(_, version)| *version != FORMAT_VERSION) {
            let message = format!(
                "the suite has format version {version}, and this gateproof reads version {FORMAT_VERSION}"
            );
            problems.error(
                node,
                message,
                if version == 0 { "write `version: 1`" } else { "install a newer gateproof" },
            );
            return None;
        }
        spec::suite::Suite::decode(&node, problems)
    }

    fn compile(
        folder: &Path,
        spec: spec::suite::Suite,
        overrides: &Overrides,
        host: &Host,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let ruleset = spec.ruleset.as_ref().and_then(|written| ruleset_of(written, host, problems));
        let mut required = Requirements {
            host,
            folders: ruleset.iter().cloned().chain(host.cwd.join(folder).canonicalize()).collect(),
            setup: WorkspaceSetup {
                system_path: spec.system_path.unwrap_or(true),
                ..WorkspaceSetup::default()
            },
            chosen: Env::new(),
            missing: Vec::new(),
        };
        required.choose(&spec.env);
        let profile = target_of(spec.target.as_ref(), overrides, problems).and_then(|node| {
            Profile::compile(&node, overrides.bin.as_deref(), &mut required, problems)
        });
        let plugin = plugin_of(spec.plugin.as_ref(), overrides, problems).map(Arc::new);
        if let Some(written) = &spec.ruleset
            && problems.is_empty()
            && profile.as_ref().is_none_or(|profile| profile.ruleset.is_none())
        {
            problems.error(
                written,
                "the target's profile does not say how a ruleset is loaded",
                "remove this, or give the profile a `ruleset`",
            );
        }
        if let Some(profile) = &profile {
            required.setup.support =
                Arc::new(support(profile, ruleset.as_deref(), &required.folders));
        }
        required.add_tools(&spec.tools);
        required.pass(spec.pass_env.iter().map(|name| name.as_str()));
        required.pass_coverage();
        allow(&mut required.setup.allowance, (&spec.writable, spec.network), host, problems);
        required.setup.env.extend(variables(&spec.env, problems));
        let timeouts = [
            overrides.timeout,
            spec.timeout.map(|timeout| timeout.0),
            profile.as_ref().and_then(|profile| profile.timeout),
        ];
        required.setup.timeout = timeouts.into_iter().flatten().next().unwrap_or(DEFAULT_TIMEOUT);
        Some(Self {
            name: spec.name.map(|name| name.value),
            folder: folder.to_owned(),
            vary: spec
                .vary
                .or_else(|| profile.as_ref()?.vary.clone())
                .unwrap_or_else(|| Variation::ALL.into()),
            agents: Agents {
                of_suite: spec.agents.and_then(|written| agents_of(&written, problems)),
                chosen: overrides.agents.clone(),
            },
            installation: Installation {
                plugin: plugin.as_ref().map(|plugin| plugin.package.clone()),
                ..profile.as_ref().map(|profile| profile.hook.clone()).unwrap_or_default()
            },
            signs: profile
                .as_ref()
                .map(|profile| profile.signs.clone())
                .unwrap_or_default()
                .overruled(&spec.crashes, problems),
            state: compile_globs(
                &[profile.as_ref().map_or(&[][..], |profile| &profile.state), &spec.state].concat(),
                problems,
            ),
            profile,
            ruleset,
            plugin,
            project_hooks: spec
                .hooks_from
                .and_then(|written| problems.keep(ProjectHooks::read(&written))),
            is_strict: overrides.strict.or(spec.strict).unwrap_or(true),
            max_cpu: spec.max_cpu.map(|limit| limit.0),
            laws: spec.laws.unwrap_or_default(),
            eval: spec.eval.unwrap_or_default(),
            sweep: spec.sweep.unwrap_or_default(),
            setup: required.setup,
            machines: Machines::define(spec.machines, problems),
            missing: required.missing,
            host: host.clone(),
        })
    }
}

fn target_of(
    written: Option<&Node>,
    overrides: &Overrides,
    problems: &mut Diagnostics,
) -> Option<Node> {
    match &overrides.target {
        Some(name) => profile::load_named(name, problems),
        None => profile::load_written(written?, problems),
    }
}

fn ruleset_of(written: &Text, host: &Host, problems: &mut Diagnostics) -> Option<PathBuf> {
    let path = written.span.folder().join(&written.value);
    let refuse = |error| {
        let message = format!("cannot read the ruleset at {}: {error}", shortest(&path).display());
        problems.error(written, message, "write its path from this file");
    };
    host.cwd.join(&path).canonicalize().map_err(refuse).ok()
}

/// A config finds its packages above the ruleset, above the suite, and last beside the tool.
fn support(profile: &Profile, ruleset: Option<&Path>, folders: &[PathBuf]) -> Support {
    let tool = profile.bin.as_ref().and_then(|bin| bin.parent()?.canonicalize().ok());
    let above = folders.iter().chain(&tool).flat_map(|folder| folder.ancestors());
    let places = above.filter_map(|folder| Some(folder.join(profile.packages.as_ref()?)));
    let needs_yaml = profile.ruleset.as_ref().is_some_and(|own| own.needs_yaml);
    let yaml = ruleset.filter(|_| needs_yaml).map(|root| user_files::yaml_below(root).to_string());
    Support {
        has_scripts: profile.uses_scripts,
        data: yaml.map(|yaml| ("ruleset.json", yaml)).into_iter().collect(),
        packages: IndexSet::<_>::from_iter(places.filter(|place| place.is_dir()))
            .into_iter()
            .collect(),
    }
}

fn plugin_of(
    written: Option<&Text>,
    overrides: &Overrides,
    problems: &mut Diagnostics,
) -> Option<Plugin> {
    let folder = overrides
        .plugin
        .clone()
        .or_else(|| written.map(|path| shortest(&path.span.folder().join(&path.value))))?;
    let mut plugin = problems.keep(Plugin::read(&folder).map_err(|error| {
        let message = format!("cannot read the plugin at {}: {error}", folder.display());
        let at = written.filter(|_| overrides.plugin.is_none());
        Diagnostic::maybe_at(at.map(|path| &path.span), message)
            .help("name the folder that holds `hooks/` or `.claude-plugin/`")
    }))?;
    plugin.package.is_test = |folder| folder.join(spec::CASE_FILE).is_file();
    Some(plugin)
}
