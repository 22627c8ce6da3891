//! A compiled profile: the commands of a target, and how their output is read.

mod batch;
mod commands;
mod edits;
mod errors;
mod exits;
mod load;
mod log;
mod mapping;
mod program;
mod query;
mod reader;
mod report;
mod rules;
mod steps;
mod template;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use batch::Batching;
pub use commands::{Check, Context, Fix, GateCall, Prints};
pub use edits::{EditMapping, Suggestions};
pub use errors::{ErrorSign, SignPattern};
pub use exits::{ExitMeaning, Exits};
pub use load::{load_named, load_written};
pub use log::{Fold, Log};
pub use mapping::{Base, Mapping, Origin};
use program::Program;
pub use program::installed_above;
pub use query::Query;
pub use reader::{Listing, Reader, Records, Syntax};
use regex::Regex;
pub use report::{Report, ReportSource};
pub use rules::{Native, Ruleset, Select};
pub use steps::{BoundStep, Lookup, NamedStep};
pub use template::Template;
use template::Templates;

use super::Signs;
use super::language::Language;
use super::requirements::{Requirements, variables};
use super::spec::profile as spec;
use crate::agents::claude_code::plugin::Hooks;
use crate::agents::hooks::Installation;
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Node, Text, texts};
use crate::gate::pattern;
use crate::gate::requirements::allow;
use crate::workspace::{Env, Launch, PathSet, TreePath, Variation};

#[derive(Debug)]
pub struct Profile {
    pub name: String,
    /// The target's program, if it was found.
    pub bin: Option<PathBuf>,
    /// The files that it is written in and that its commands name, for watching.
    pub files: Vec<PathBuf>,
    pub version: Option<Launch>,
    /// The same command as the caller would type it.
    pub callers_version: Option<Launch>,

    pub timeout: Option<Duration>,
    /// Globs, which the suite compiles with its own.
    pub state: Vec<Text>,
    /// False if its subject is not the path that a case names.
    pub must_read: bool,
    pub journal: Vec<TreePath>,
    /// The tool may answer without reading a file again.
    pub caches: bool,
    pub config_files: Vec<String>,
    project_config_files: Vec<String>,
    pub reserved: Vec<String>,
    pub signs: Signs,
    pub comments: Option<Regex>,
    pub languages: Vec<Arc<Language>>,
    pub select: Select,
    pub ruleset: Option<Ruleset>,
    pub native: Option<Native>,
    /// The name of the folders from which a config imports.
    pub packages: Option<String>,
    pub uses_scripts: bool,
    pub batch: Option<Batching>,
    pub check: Option<Arc<Check>>,
    pub fix: Option<Arc<Fix>>,
    pub context: Option<Arc<Context>>,
    pub rules: Option<Arc<Context>>,
    pub vary: Option<Vec<Variation>>,
    /// Paths and texts for a first case.
    pub sample: Vec<(String, String)>,
    /// `None` if the profile has no program of its own to run.
    pub run: Option<Template>,
    /// The first is the default.
    pub actors: Vec<(String, Env)>,
    pub steps: BTreeMap<String, Arc<NamedStep>>,
    pub hook: Installation,
    pub log: Option<Log>,
}

impl Profile {
    /// Whether the tool would take a file at `path` for its config, on any file system.
    pub fn is_config(&self, path: &Path) -> bool {
        let path = PathBuf::from(path.to_string_lossy().to_lowercase());
        let mut names = self.config_files.iter().chain(&self.project_config_files);
        names.any(|name| !name.is_empty() && path.ends_with(name.to_lowercase()))
    }

    /// Compiles a profile whose `extends` has been resolved, and adds what it needs to `setup`.
    pub fn compile(
        node: &Node,
        bin_flag: Option<&Path>,
        required: &mut Requirements<'_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let spec = spec::Profile::decode(node, problems)?;
        required.choose(&spec.env);
        let program = Program::find(&spec, bin_flag, required, problems);
        let mut templates = Templates::new(program.spelling(), required);
        templates.literal_prefix = spec.literal_prefix.as_ref().map(|prefix| prefix.value.clone());
        let select = spec
            .select
            .as_ref()
            .map(|written| Select::compile(written, &spec.config_files, &mut templates, problems));
        let ruleset =
            spec.ruleset.as_ref().map(|own| Ruleset::compile(own, &mut templates, problems));
        let native = spec.native.as_ref().map(|own| Native::compile(own, &mut templates, problems));
        let check =
            spec.check.as_ref().and_then(|check| Check::compile(check, &mut templates, problems));
        let fix = spec.fix.as_ref().map(|fix| Fix::compile(fix, &mut templates, problems));
        let context = spec
            .context
            .as_ref()
            .map(|context| Context::compile(context, &mut templates, problems));
        let rules = spec.rules.as_ref().map(|own| rules::rule_list(own, &mut templates, problems));
        let version = spec
            .version
            .as_ref()
            .map(|command| templates.command(command, &[], problems).launch(&[]));
        let run = match &spec.run {
            Some(command) => Some(templates.command(command, &["args"], problems)),
            None if program.path.is_some() || program.is_required || templates.uses_bin => {
                Some(Template::bin_and_args(&program.spelling()))
            }
            None => None,
        };
        let steps = spec
            .steps
            .iter()
            .filter_map(|(key, step)| {
                Some((
                    key.value.clone(),
                    Arc::new(NamedStep::compile(key, step, &mut templates, problems)?),
                ))
            })
            .collect();
        let log = spec.log.as_ref().and_then(|log| Log::compile(log, &mut templates, problems));
        let env = templates.variables(&spec.env, problems);
        let Templates { uses_bin, uses_scripts, mut files, .. } = templates;
        files.extend(load::files_of(node));
        required.setup.env.extend(env);
        required.pass(spec.pass_env.iter().map(|name| name.as_str()));
        required.add_tools(&spec.tools);
        required.borrow(&spec.borrows, problems);
        allow(
            &mut required.setup.allowance,
            (&spec.writable, spec.network),
            required.host,
            problems,
        );
        program.provide(uses_bin, &node.span, required);
        Some(Self {
            callers_version: version
                .as_ref()
                .map(|launch| program.as_typed(launch, &required.chosen)),
            name: program.name,

            bin: program.path,
            files,
            version,
            timeout: spec.timeout.map(|timeout| timeout.0),
            state: spec.state,
            caches: spec.caches.unwrap_or(false),
            must_read: spec.reads != Some(false),
            journal: spec
                .journal
                .iter()
                .filter_map(|folder| journal_folder(folder, problems))
                .collect(),
            config_files: texts(&spec.config_files),
            project_config_files: texts(&spec.project_config_files),
            reserved: texts(&spec.reserved),
            comments: spec.comments.as_ref().and_then(|text| comment_pattern(text, problems)),
            languages: spec
                .languages
                .iter()
                .filter_map(|own| Language::of_profile(own, problems))
                .collect(),
            select: select.unwrap_or_default(),
            ruleset,
            native,
            packages: spec.packages.map(|name| name.value),
            uses_scripts,
            batch: spec
                .batch
                .as_ref()
                .map(|batch| Batching::compile(batch, &spec.config_files, problems)),
            signs: Signs::default().overruled(&spec.crashes, problems),
            check: check.map(Arc::new),
            fix: fix.map(Arc::new),
            context: context.map(Arc::new),
            rules,
            vary: spec.vary,
            sample: spec
                .sample
                .0
                .into_iter()
                .map(|(path, text)| (path.value, text.value))
                .collect(),
            run,
            actors: spec
                .actors
                .iter()
                .map(|(name, env)| (name.value.clone(), variables(env, problems)))
                .collect(),
            steps,
            hook: spec.hook.map(|hook| compile_hook(hook, problems)).unwrap_or_default(),
            log,
        })
    }
}

fn compile_hook(spec: spec::Hook, problems: &mut Diagnostics) -> Installation {
    let hooks = spec.events.as_ref().map(Hooks::of_events);
    for defect in hooks.iter().flat_map(|hooks| &hooks.defects) {
        problems.push(defect.diagnostic.clone());
    }
    Installation {
        plugin: None,
        events: spec.events,
        env: variables(&spec.env, problems),
        session_id: spec.session.map(|session| session.value),
        must_be_silent: spec.silent.unwrap_or(false),
    }
}

pub fn compile_globs(globs: &[Spanned<String>], problems: &mut Diagnostics) -> PathSet {
    PathSet::new(globs.iter().map(|glob| glob.as_str())).unwrap_or_else(|_| {
        for glob in globs {
            if let Err(error) = PathSet::new([glob.as_str()]) {
                problems.error(
                    glob,
                    format!("invalid glob: {}", error.kind()),
                    "write a pattern such as `.cache` or `**/*.log`",
                );
            }
        }
        PathSet::default()
    })
}

fn comment_pattern(text: &crate::base::yaml::Text, problems: &mut Diagnostics) -> Option<Regex> {
    let regex = pattern(text, problems)?;
    if !regex.capture_names().any(|name| name == Some("comment")) {
        problems.error(
            text,
            "this would find no comment",
            "put one in a group, as in (?<comment>#.*)",
        );
    }
    Some(regex)
}

fn journal_folder(written: &Text, problems: &mut Diagnostics) -> Option<TreePath> {
    let help = "write a path from the project's root, or from HOME with `~/`";
    TreePath::parse(written).map_err(|error| problems.error(written, error.to_string(), help)).ok()
}
