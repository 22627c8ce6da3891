//! A compiled `gateproof.yaml`, with the command line's flags laid over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::discover::{SUITE_FILE, tidy};
use super::machines::Machines;
use super::profile::{self, Profile};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::machine::{Env, Host, Seed, Variation, shell_word};
use crate::plugin::Plugin;
use crate::spec::{self, eval::Eval, suite::Laws};
use crate::yaml::{self, Decode, Entries, Node, Text};

const FORMAT_VERSION: usize = 1;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Passed to every gate, so that its coverage can be measured.
const COVERAGE_VARIABLES: [&str; 2] = ["LLVM_PROFILE_FILE", "GOCOVERDIR"];

/// What the command line sets for every suite.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// A built-in profile's name, or a profile file.
    pub target: Option<String>,
    pub bin: Option<PathBuf>,
    pub plugin: Option<PathBuf>,
    pub timeout: Option<Duration>,
}

impl Overrides {
    /// The flags that say the same, as shell words.
    pub fn flags(&self) -> Vec<String> {
        let path =
            |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let timeout = self.timeout.map(|timeout| humantime::format_duration(timeout).to_string());
        let flags = [
            ("--target", self.target.clone()),
            ("--bin", path(&self.bin)),
            ("--plugin", path(&self.plugin)),
            ("--timeout", timeout),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("{flag} {}", shell_word(&value?))))
            .collect()
    }
}

#[derive(Debug)]
pub struct Suite {
    pub name: Option<String>,
    pub folder: PathBuf,
    pub profile: Option<Profile>,
    pub plugin: Option<Plugin>,
    pub laws: Laws,
    pub eval: Eval,
    pub vary: Vec<Variation>,
    /// What the machines of all its cases have in common.
    pub seed: Seed,
    pub(super) machines: Machines,
    /// The programs that were not found. Its cases compile without them, and cannot run.
    pub missing: Vec<Diagnostic>,
}

impl Suite {
    /// Reads the suite in `folder`, which need not have a `gateproof.yaml`.
    pub fn load(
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
        let version = node
            .get("version")
            .and_then(|version| Some((version, version.plain()?.parse::<usize>().ok()?)));
        if let Some((node, version)) = version.filter(|(_, version)| *version != FORMAT_VERSION) {
            let message = format!(
                "the suite has format version {version}, and this gateproof reads version {FORMAT_VERSION}"
            );
            problems.error(
                &node.span,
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
        let mut setup = Setup {
            host,
            seed: Seed { system_path: spec.system_path.unwrap_or(true), ..Seed::default() },
            missing: Vec::new(),
        };
        let profile = target_of(spec.target.as_ref(), overrides, problems).and_then(|node| {
            Profile::compile(&node, overrides.bin.as_deref(), &mut setup, problems)
        });
        let plugin = plugin_of(spec.plugin.as_ref(), overrides, problems);
        if profile.is_none() && problems.is_empty() && (plugin.is_none() || overrides.bin.is_some())
        {
            let has_file = folder.join(SUITE_FILE).exists();
            // With a file and nothing to test named in it, the hooks are each project's own.
            if !has_file || overrides.bin.is_some() {
                problems.push(
                    Diagnostic::new(format!("the suite in {} has no target", folder.display()))
                        .help("pass --target or --plugin, or write `target:` in a gateproof.yaml there; `gateproof targets` lists the built-in ones"),
                );
            }
        }
        setup.add_tools(&spec.tools);
        setup.pass(spec.pass_env.iter().map(|name| name.as_str()).chain(COVERAGE_VARIABLES));
        setup.seed.env.extend(variables(&spec.env, problems));
        let timeouts = [
            overrides.timeout,
            spec.timeout.map(|timeout| timeout.0),
            profile.as_ref().and_then(|profile| profile.timeout),
        ];
        setup.seed.timeout = timeouts.into_iter().flatten().next().unwrap_or(DEFAULT_TIMEOUT);
        Some(Self {
            name: spec.name.map(|name| name.value),
            folder: folder.to_owned(),
            vary: spec
                .vary
                .or_else(|| profile.as_ref()?.vary.clone())
                .unwrap_or_else(|| Variation::ALL.into()),
            profile,
            plugin,
            laws: spec.laws.unwrap_or_default(),
            eval: spec.eval.unwrap_or_default(),
            seed: setup.seed,
            machines: Machines::define(spec.machines, problems),
            missing: setup.missing,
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

fn plugin_of(
    written: Option<&Text>,
    overrides: &Overrides,
    problems: &mut Diagnostics,
) -> Option<Plugin> {
    let folder = overrides
        .plugin
        .clone()
        .or_else(|| written.map(|path| tidy(&path.span.folder().join(&path.value))))?;
    problems.keep(Plugin::read(&folder).map_err(|error| {
        let message = format!("cannot read the plugin at {}: {error}", folder.display());
        let at = written.filter(|_| overrides.plugin.is_none());
        at.map_or_else(|| Diagnostic::new(&message), |path| Diagnostic::at(&path.span, &message))
            .help("name the folder that holds `hooks/` or `.claude-plugin/`")
    }))
}

/// Gathers what a profile and a suite ask of the real machine.
pub(super) struct Setup<'a> {
    pub host: &'a Host,
    pub seed: Seed,
    pub missing: Vec<Diagnostic>,
}

impl Setup<'_> {
    pub fn add_tools(&mut self, tools: &[Text]) {
        for tool in tools {
            let path = Path::new(&tool.value);
            match self.host.program(path, tool.span.folder()) {
                Some(program) => {
                    self.link(&path.file_name().unwrap_or_default().to_string_lossy(), program)
                }
                None => self.missing.push(
                    Diagnostic::at(&tool.span, format!("the tool `{}` was not found", tool.value))
                        .help("install it and put it on your PATH"),
                ),
            }
        }
    }

    pub fn link(&mut self, name: &str, program: PathBuf) {
        self.seed.tools.insert(name.to_owned(), program);
    }

    /// Passes the caller's values through. They replace the defaults that a profile has set.
    pub fn pass<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let values: BTreeMap<_, _> = names
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), self.host.var(name)?.to_owned())))
            .collect();
        self.seed.env.retain(|name, _| !values.contains_key(name));
        self.seed.passed.extend(values);
    }
}

/// Checks that each entry can be a variable of a process.
pub(super) fn variables(entries: &Entries<Text>, problems: &mut Diagnostics) -> Env {
    for (name, value) in entries.iter() {
        if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
            problems.error(
                &name.span,
                "this cannot be a variable",
                "a name is not empty and has no `=`, and neither it nor its value holds a NUL",
            );
        }
    }
    entries.iter().map(|(name, value)| (name.value.clone(), value.value.clone())).collect()
}
