//! Turns an `expect.yaml` into a [`Case`], refusing whatever would be ignored or could not fail.

mod agent;
mod assertions;
mod call;
mod check;
mod command;
mod comparisons;
mod context;
mod fix;
mod hook;
mod markers;
mod matcher;
mod parts;
mod policy;
mod rule;
mod scene;
mod setup;
mod step;

use std::path::Path;
use std::sync::Arc;

use super::spec::{CASE_FILE, case as spec};
use super::{Case, NativeTest, Selection, Stage, Suite};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostics, Placed, Span, Spanned};
use crate::base::yaml;
use crate::base::yaml::Text;
use crate::checks::{Block, Doubt, Extent, Xfail, doubts};
use crate::gate::profile::Profile;
use crate::workspace::{Fixture, Launch, RelPath, Stdin, TreePath, Variation, WorkspaceSetup};

/// A case as its source gives it.
pub struct Written<'a> {
    pub spec: Spanned<spec::Case>,
    pub fixture: Fixture,
    /// The agent as which it is run.
    pub agent: AgentKind,
    /// The folder from which its `after_file`s are named.
    pub folder: &'a Path,
    pub native: Option<&'a NativeTest>,
}

/// The case may be run only if this has added nothing to `problems`.
pub fn compile(written: Written<'_>, suite: &Arc<Suite>, problems: &mut Diagnostics) -> Case {
    let Written { spec, fixture, agent, folder, native } = written;
    let compiler = Compiler {
        suite,
        folder,
        problems,
        setup: WorkspaceSetup { fixture, ..suite.setup.clone() },
        selection: Selection::default(),
        has_acted: false,
        has_eval: false,
        blocks_begun: 0,
    };
    compiler.case(spec.value, &spec.span, agent, native)
}

struct Compiler<'a> {
    suite: &'a Arc<Suite>,
    folder: &'a Path,
    problems: &'a mut Diagnostics,
    setup: WorkspaceSetup,
    selection: Selection,
    /// Whether a step or a command so far may have changed the workspace.
    has_acted: bool,
    has_eval: bool,
    blocks_begun: usize,
}

impl<'a> Compiler<'a> {
    fn case(
        mut self,
        spec: spec::Case,
        whole: &Span,
        agent: AgentKind,
        native: Option<&NativeTest>,
    ) -> Case {
        self.check_agents(&spec, agent);
        let doubts = self.nested_case().into_iter().collect();
        self.seed(&spec);
        let (hook_files, git_of_hooks) = self.add_project_hooks(&spec, whole);
        self.selection = self.select(&spec, native).unwrap_or_default();
        self.selection.span = spec.rule.as_ref().map(|rule| rule.span.clone());
        let stages: Vec<_> =
            (1..).zip(spec.stages()).map(|(number, stage)| self.stage(number, stage)).collect();
        // With another problem in the file, the blocks may only have failed to compile.
        if stages.iter().all(|stage| stage.blocks.is_empty()) {
            self.lacking(
                whole,
                "the case asserts nothing",
                "give it `stages`, and a stage `files`, `commands`, a `hook` or an `agent`",
            );
        }
        if let Some(rule) =
            spec.rule.as_ref().filter(|_| spec.stages().iter().all(|stage| stage.files.is_empty()))
        {
            self.error(
                rule,
                "`rule` would be ignored here",
                "it goes with a `check`, a `fix` or a `context`",
            );
        }
        for kind in spec.doubts.iter().filter(|kind| kind.extent() != Extent::Case) {
            let message = format!("`{}` is not a doubt about a whole case", kind.value);
            self.error(kind, message, "settle it as its warning says");
        }
        let vary = spec.vary.as_ref().map_or(&self.suite.vary, |vary| &vary.value).clone();
        self.refuse_idle_xfails(&stages, &vary);
        self.require_policy_alone(&stages);
        Case {
            agent,
            agents: self.suite.agents.meant(&spec),
            doubts,
            settled: spec.doubts.iter().map(|kind| kind.value).collect(),
            own_vary: spec.vary.as_ref().map(|vary| vary.span.clone()),
            suite: Arc::clone(self.suite),
            description: spec.description.map(|text| text.value),
            tags: spec.tags.into_iter().map(|tag| tag.value).collect(),
            setup: self.setup,
            hook_files,
            selection: self.selection,
            git: spec.git.map_or(git_of_hooks, |git| git.value.then_some(git.span)),
            vary,
            varied: None,
            stages,
        }
    }

    fn refuse_idle_xfails(&mut self, stages: &[Stage], vary: &[Variation]) {
        let assertions =
            stages.iter().flat_map(|stage| &stage.blocks).flat_map(|block| &block.assertions);
        let tried = Vec::from_iter(vary.iter().flat_map(|written| written.kinds()));
        let is_idle = |xfail: &&Arc<Xfail>| {
            !xfail.vary.is_empty()
                && !tried.iter().any(|variation| xfail.applies_in(Some(*variation)))
        };
        if let Some(xfail) =
            assertions.filter_map(|assertion| assertion.xfail.as_ref()).find(is_idle)
        {
            self.error(
                &xfail.span,
                "the xfail is tied to a variation that this case is never run in",
                "list that under the case's `vary`",
            );
        }
    }

    fn check_agents(&mut self, spec: &spec::Case, agent: AgentKind) {
        if let Some(written) = &spec.agents {
            super::agents::agents_of(written, self.problems);
            if !spec.has_hook() {
                self.error(
                    written,
                    "`agents` would be ignored here",
                    "it goes with a `hook` block",
                );
            }
        }
        let session = spec.stages().iter().find_map(|stage| stage.agent.as_ref());
        if let Some(session) = session.filter(|_| !agent.is_native()) {
            let message = format!(
                "an `agent` block is a session of Claude Code, and the case runs as {agent}"
            );
            self.error(session, message, "give the case `agents: [claude-code]`");
        }
    }

    fn nested_case(&self) -> Option<Doubt> {
        let inner = self.setup.fixture.files().find(|path| path.as_path().ends_with(CASE_FILE))?;
        Some(doubts::case::nested_case(inner))
    }

    fn stage(&mut self, number: usize, spec: &spec::Stage) -> Stage {
        let steps =
            spec.steps.iter().filter_map(|step| Some(step.span.wrap(self.step(step)?))).collect();
        self.has_acted |=
            !spec.steps.is_empty() || !spec.commands.is_empty() || spec.agent.is_some();
        let mut blocks: Vec<Block> = spec.files.iter().flat_map(|file| self.file(file)).collect();
        blocks.extend(spec.commands.iter().filter_map(|command| self.command(command)));
        blocks.extend(spec.hook.as_ref().and_then(|hook| self.hook(hook)));
        blocks.extend(spec.policy.as_ref().and_then(|policy| self.policy(policy)));
        blocks.extend(spec.agent.as_ref().and_then(|agent| self.agent(agent)));
        let name =
            spec.name.as_ref().map(|name| name.value.clone()).filter(|name| !name.is_empty());
        Stage { name: name.unwrap_or_else(|| number.to_string()), steps, blocks }
    }

    fn file(&mut self, spec: &Spanned<spec::File>) -> Vec<Block> {
        if spec.check.is_none() && spec.fix.is_none() && spec.context.is_none() {
            self.lacking(
                spec,
                "nothing is asserted of this path",
                "add `check`, `fix` or `context`",
            );
        }
        // A refused path has been reported; its blocks are still compiled for their own problems.
        let path = Subject {
            path: self
                .path(&spec.path)
                .or_else(|| RelPath::parse("refused").ok())
                .unwrap_or_default(),
            written: &spec.path,
        };
        let check_args =
            spec.check.as_ref().map(|check| self.arguments(&check.args)).unwrap_or_default();
        let check = spec.check.as_ref().and_then(|check| self.check(check, &path, &check_args));
        let fix =
            spec.fix.as_ref().and_then(|fix| self.fix(fix, &path, &check_args, check.as_ref()));
        let context = spec.context.as_ref().and_then(|context| self.context(context, &path));
        [check, fix, context].into_iter().flatten().collect()
    }

    fn error(&mut self, at: &impl Placed, message: impl Into<String>, help: impl AsRef<str>) {
        self.problems.error(at, message, help);
    }

    fn lacking(&mut self, at: &impl Placed, message: impl Into<String>, help: impl AsRef<str>) {
        self.problems.lacking(at, message, help);
    }

    /// The part of the profile that a block needs.
    fn require<T>(
        &mut self,
        what: &str,
        span: &Span,
        part: impl FnOnce(&'a Profile) -> Option<T>,
    ) -> Option<T> {
        let profile = self.suite.profile.as_ref();
        let found = profile.and_then(part);
        if found.is_none() {
            let (message, help) = match profile {
                Some(profile) => (
                    format!("the target `{}` has no `{what}`", profile.name),
                    format!("remove this, or give the profile a `{what}`"),
                ),
                None => (
                    format!("this needs a target with a `{what}`"),
                    "write `target:` in gateproof.yaml, or pass --target".to_owned(),
                ),
            };
            self.error(span, message, help);
        }
        found
    }

    fn path(&mut self, text: &Text) -> Option<RelPath> {
        let help = "write a relative path that stays inside the workspace";
        RelPath::parse(text).map_err(|error| self.error(text, error.to_string(), help)).ok()
    }

    /// A path that is not the root itself.
    fn inner_path(&mut self, text: &Text) -> Option<RelPath> {
        let path = self.path(text)?;
        if path.is_root() {
            self.error(text, "this is the root itself", "name a path inside it");
        }
        Some(path)
    }

    fn tree_path(&mut self, text: &Text) -> Option<TreePath> {
        let help = "write a path from the project's root, or from HOME with `~/`";
        TreePath::parse(text).map_err(|error| self.error(text, error.to_string(), help)).ok()
    }

    /// Arguments for the target, which may not repeat a flag that its profile supplies.
    fn arguments(&mut self, args: &[Text]) -> Vec<String> {
        let reserved = self.suite.profile.iter().flat_map(|profile| &profile.reserved);
        for arg in args {
            if let Some(flag) = reserved.clone().find(|flag| arg.split('=').next() == Some(flag)) {
                self.error(
                    arg,
                    format!("`{flag}` is supplied by the profile"),
                    "remove it: a second one would be read as a duplicate",
                );
            } else if arg.contains('\0') {
                self.error(arg, "an argument cannot hold a NUL character", "remove it");
            }
        }
        yaml::texts(args)
    }
}

/// The path of a `files` entry.
struct Subject<'a> {
    path: RelPath,
    /// It reaches the target as it is written.
    written: &'a Text,
}

impl Subject<'_> {
    /// `launch`, with this file as its standard input if the tool reads it there.
    fn given(&self, launch: Launch, reads_stdin: bool) -> Launch {
        Launch { stdin: reads_stdin.then(|| Stdin::File(self.path.clone())), ..launch }
    }

    fn binding(&self) -> (&'static str, &[String]) {
        ("path", std::slice::from_ref(&self.written.value))
    }
}
