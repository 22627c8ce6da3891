//! A compiled profile: the commands of a target, and how their output is read.

mod exits;
mod load;
mod log;
mod mapping;
mod query;
mod reader;
mod report;
mod steps;
mod template;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use regex::Regex;

pub use exits::{ExitMeaning, Exits};
pub use load::{load_named, load_written};
pub use log::{Fold, Log};
pub use mapping::{Base, Mapping, Origin};
pub use query::{Query, pattern};
pub use reader::{Listing, Reader, Records, Syntax};
pub use report::{ErrorSign, Report, ReportSource};
pub use steps::{BoundStep, Lookup, NamedStep};
pub use template::Template;

use super::suite::{Setup, variables};
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::machine::{Env, Launch, PathSet, RelPath, Variation};
use crate::plugin::Hooks;
use crate::spec::profile as spec;
use crate::yaml::{Decode, Json, Node, Text};
use template::Templates;

#[derive(Debug)]
pub struct Profile {
    pub name: String,
    /// The target's program, if it was found.
    pub bin: Option<PathBuf>,
    /// The files that it is written in and that its commands name, for watching.
    pub files: Vec<PathBuf>,
    pub version: Option<Launch>,
    pub timeout: Option<Duration>,
    pub state: PathSet,
    pub config_files: Vec<String>,
    pub reserved: Vec<String>,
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
    pub hook: HookSettings,
    pub log: Option<Log>,
}

#[derive(Debug)]
pub struct Check {
    pub command: Template,
    pub exits: Exits,
    /// Whether it reports on the whole project, whatever path it is given.
    pub whole_project: bool,
    pub report: Report,
}

#[derive(Debug)]
pub struct Fix {
    pub command: Template,
    pub exits: Exits,
    pub prints_patch: bool,
    pub errors: Vec<Regex>,
}

#[derive(Debug)]
pub struct Context {
    pub command: Template,
    pub exits: Exits,
    pub allow_empty: bool,
    pub list: Option<Listing>,
}

#[derive(Debug, Default)]
pub struct HookSettings {
    pub hooks: Option<Hooks>,
    /// The same hooks as Claude Code's settings would hold them.
    pub events: Option<serde_json::Value>,
    pub env: Env,
    pub session: Option<String>,
    pub silent: bool,
}

/// One of a profile's commands, made ready for one path.
#[derive(Debug)]
pub struct Call<T> {
    pub of: Arc<T>,
    pub path: RelPath,
    pub launch: Launch,
}

impl<T> Clone for Call<T> {
    fn clone(&self) -> Self {
        Self { of: Arc::clone(&self.of), path: self.path.clone(), launch: self.launch.clone() }
    }
}

impl Profile {
    /// Compiles a profile whose `extends` has been resolved, and adds what it needs to `setup`.
    pub(super) fn compile(
        node: &Node,
        bin_flag: Option<&Path>,
        setup: &mut Setup<'_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let spec = spec::Profile::decode(node, problems)?;
        let program = Program::find(&spec, bin_flag, setup, problems);
        let mut templates = Templates::new(program.spelling(), setup);
        let check =
            spec.check.as_ref().and_then(|check| compile_check(check, &mut templates, problems));
        let fix = spec.fix.as_ref().map(|fix| compile_fix(fix, &mut templates, problems));
        let context =
            spec.context.as_ref().map(|context| compile_context(context, &mut templates, problems));
        let rules =
            spec.rules.as_ref().map(|rules| compile_context(rules, &mut templates, problems));
        if let Some(rules) = spec.rules.as_ref().filter(|rules| rules.list.is_none()) {
            problems.lacking(
                &rules.command.span,
                "`rules` needs a `list`",
                "say how the output is read, as for `context`",
            );
        }
        let version = spec
            .version
            .as_ref()
            .map(|command| templates.command(command, &[], problems).launch(&[]));
        let run = match &spec.run {
            Some(command) => Some(templates.command(command, &["args"], problems)),
            None => (program.path.is_some() || program.is_required || templates.uses_bin)
                .then(|| Template::bin_and_args(&program.spelling())),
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
        let (uses_bin, mut files) = (templates.uses_bin, templates.files);
        files.extend(load::files_of(node));
        setup.seed.env.extend(env);
        setup.pass(spec.pass_env.iter().map(|name| name.as_str()));
        setup.add_tools(&spec.tools);
        program.provide(uses_bin, &node.span, setup);
        let texts = |texts: &[Text]| texts.iter().map(|text| text.value.clone()).collect();
        Some(Self {
            name: program.name,

            bin: program.path,
            files,
            version,
            timeout: spec.timeout.map(|timeout| timeout.0),
            state: compile_globs(&spec.state, problems),
            config_files: texts(&spec.config_files),
            reserved: texts(&spec.reserved),
            check: check.map(Arc::new),
            fix: fix.map(Arc::new),
            context: context.map(Arc::new),
            rules: rules.map(Arc::new),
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

/// The target's own program.
struct Program {
    name: String,
    wanted: PathBuf,
    path: Option<PathBuf>,
    /// Where `bin` is written, unless a flag replaces it.
    span: Option<Span>,
    is_required: bool,
}

impl Program {
    fn find(
        spec: &spec::Profile,
        flag: Option<&Path>,
        setup: &Setup<'_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let written = spec.bin.as_ref().filter(|_| flag.is_none());
        let named = flag.or(spec.bin.as_ref().map(|bin| Path::new(&bin.value)));
        let name = spec.name.as_ref().map(|name| name.value.clone());
        let name = name
            .or_else(|| Some(named?.file_name()?.to_string_lossy().into_owned()))
            .unwrap_or_else(|| "target".to_owned());
        if let Some(bad) = spec
            .name
            .as_ref()
            .filter(|name| matches!(name.as_str(), "" | "." | "..") || name.contains(['/', '\0']))
        {
            problems.error(
                &bad.span,
                "a profile's name is also a program's name",
                "write one without `/`",
            );
        }
        let wanted = named.map_or_else(|| PathBuf::from(&name), Path::to_owned);
        let folder = written.map_or(Path::new(""), |bin| bin.span.folder());
        let beside =
            || named.and_then(|_| setup.host.program(&Path::new(".").join(&wanted), folder));
        // `--bin mylint` in the folder that holds it can only mean that file.
        let path = if flag.is_some() {
            beside().or_else(|| setup.host.program(&wanted, folder))
        } else {
            setup.host.program(&wanted, folder).or_else(beside)
        };
        let path = path.filter(|_| named.is_some() || spec.name.is_some());
        Self {
            name,
            wanted,
            path,
            span: written.map(|bin| bin.span.clone()),
            is_required: named.is_some(),
        }
    }

    fn spelling(&self) -> String {
        self.path.as_ref().unwrap_or(&self.wanted).to_string_lossy().into_owned()
    }

    fn provide(&self, is_used: bool, profile: &Span, setup: &mut Setup<'_>) {
        if let Some(path) = &self.path {
            return setup.link(&self.name, path.clone());
        }
        if is_used || self.is_required {
            let place = if self.wanted.components().count() > 1 {
                "or is not executable"
            } else {
                "on your PATH"
            };
            let message = format!("the target `{}` was not found {place}", self.wanted.display());
            let span = self
                .span
                .as_ref()
                .or((!self.is_required && !load::is_builtin(profile)).then_some(profile));
            let diagnostic = span
                .map_or_else(|| Diagnostic::new(&message), |span| Diagnostic::at(span, &message));
            setup.missing.push(
                diagnostic.help(
                    "build or install it, or name it with --bin or with `bin:` in the profile",
                ),
            );
        }
    }
}

fn compile_check(
    spec: &spec::Check,
    templates: &mut Templates<'_, '_>,
    problems: &mut Diagnostics,
) -> Option<Check> {
    let command = templates.command(&spec.command, &["path", "args"], problems);
    let exits = Exits::compile(spec.exit.as_ref(), true, problems);
    let report = Report::compile(&spec.report, problems)?;
    let whole_project = spec.scope.as_ref().filter(|scope| scope.value == spec::Scope::Project);
    if let Some(scope) = whole_project.filter(|_| !report.supplies(crate::outcome::Field::File)) {
        problems.error(
            &scope.span,
            "findings cannot be filtered by path without their file",
            "add `file` to the report's `fields`",
        );
    }
    Some(Check { command, exits, whole_project: whole_project.is_some(), report })
}

fn compile_fix(
    spec: &spec::Fix,
    templates: &mut Templates<'_, '_>,
    problems: &mut Diagnostics,
) -> Fix {
    Fix {
        command: templates.command(&spec.command, &["path", "args"], problems),
        exits: Exits::compile(spec.exit.as_ref(), false, problems),
        prints_patch: spec.patch.unwrap_or(false),
        errors: spec.errors.iter().filter_map(|text| pattern(text, problems)).collect(),
    }
}

fn compile_context(
    spec: &spec::Context,
    templates: &mut Templates<'_, '_>,
    problems: &mut Diagnostics,
) -> Context {
    Context {
        command: templates.command(&spec.command, &["path"], problems),
        exits: Exits::compile(spec.exit.as_ref(), false, problems),
        allow_empty: spec.allow_empty.unwrap_or(false),
        list: spec.list.as_ref().and_then(|list| Listing::compile(list, problems)),
    }
}

fn compile_hook(spec: spec::Hook, problems: &mut Diagnostics) -> HookSettings {
    let hooks = spec.events.as_ref().map(Hooks::of_events);
    hooks
        .iter()
        .flat_map(|hooks| &hooks.defects)
        .for_each(|defect| problems.push(defect.diagnostic.clone()));
    HookSettings {
        hooks,
        events: spec.events.as_ref().map(Json::of),
        env: variables(&spec.env, problems),
        session: spec.session.map(|session| session.value),
        silent: spec.silent.unwrap_or(false),
    }
}

pub fn compile_globs(globs: &[Spanned<String>], problems: &mut Diagnostics) -> PathSet {
    PathSet::new(globs.iter().map(|glob| glob.as_str())).unwrap_or_else(|_| {
        for glob in globs {
            if let Err(error) = PathSet::new([glob.as_str()]) {
                problems.error(
                    &glob.span,
                    format!("invalid glob: {}", error.kind()),
                    "write a pattern such as `.cache` or `**/*.log`",
                );
            }
        }
        PathSet::default()
    })
}
