//! The `agent` block.

use super::Compiler;
use super::assertions::Assertions;
use crate::agents::hooks::ToolRequest;
use crate::agents::replay::Turn;
use crate::base::diagnostic::{Span, Spanned, clip, suggestion};
use crate::base::yaml::{Either, Text, texts};
use crate::case::spec::agent::{
    FileState, {self as spec},
};
use crate::case::spec::laws::Laws;
use crate::checks::laws::{finishes, loads};
use crate::checks::{
    Action, Block, Channel, Claim, Grading, Key, MayChange, Surface, Task, ToolTest,
};

impl Compiler<'_> {
    pub(super) fn agent(&mut self, spec: &Spanned<spec::Agent>) -> Option<Block> {
        let task = Task {
            prompt: self.prompt(spec),
            script: spec.script.as_ref().map(|script| self.script(script)),
            allow: texts(&spec.allow),
            grading: self.grading(spec),
        };
        let mut all = self.assertions(Surface::Agent, &spec.span);
        self.add_files(&mut all, spec);
        self.add_effects(&mut all, spec.changes.as_ref(), None, &spec.calls);
        self.add_tools(&mut all, spec);
        self.add_text(&mut all, Key("told"), Channel::Told, spec.told.as_ref());
        self.add_text(&mut all, Key("output"), Channel::Output, spec.output.as_ref());
        for then in &spec.then {
            all.add(
                Key("then"),
                &then.span,
                Claim::Script(then.sh.value.clone(), then.exit.unwrap_or(0)),
            );
        }
        if let Some(routing) = &spec.routing {
            let tests: Vec<_> = self
                .names_and_omits(&routing.expect, &routing.forbid, None)
                .into_iter()
                .map(|(_, test)| test.value)
                .collect();
            if tests.is_empty() {
                self.lacking(
                    routing,
                    "nothing is asserted of the routing",
                    "add `expect` or `forbid`",
                );
            }
            all.add(Key("routing"), &routing.span, Claim::Routes(tests));
        }
        for law in Laws::<spec::Agent>::switches() {
            if law.key == loads::SWITCH.key {
                self.add_loads(&mut all, spec);
            } else if law.key != finishes::SWITCH.key || spec.script.is_some() {
                self.add_law(&mut all, law, spec.laws.written(law), &MayChange::default());
            }
        }
        self.add_doubts(&mut all, &spec.doubts);
        all.needs_no_claim = !spec.rubric.is_empty();
        let subject = clip(task.prompt.lines().next().unwrap_or_default(), 60).into_owned();
        self.block(
            Some(Action::Agent(Box::new(task))),
            subject,
            all,
            spec.xfail.as_ref(),
            "add `files`, `tools`, `output` or the like",
        )
    }

    fn add_loads(&mut self, to: &mut Assertions, spec: &spec::Agent) {
        let (law, nothing) = (&loads::SWITCH, &MayChange::default());
        let (site, has_plugin) =
            (self.suite.site(law, Surface::Agent, nothing), self.suite.plugin.is_some());
        match spec.laws.written(law) {
            Some(written) if !has_plugin => self.error(
                written,
                "the suite has no plugin to load",
                "name one in gateproof.yaml, or with --plugin",
            ),
            // An eval needs an assertion to be cut off by an error, and with no plugin this one holds.
            None if spec.script.is_none() => to.add_implied(law.key, Claim::Law((law.make)(&site))),
            None if !has_plugin => {}
            // That the plugin loads is all that a smoke test asserts.
            None if site.unless_off() => to.add_default(law.key, Claim::Law((law.make)(&site))),
            written => self.add_law(to, law, written, nothing),
        }
    }

    fn prompt(&mut self, spec: &spec::Agent) -> String {
        let Some(name) = &spec.skill else {
            if spec.prompt.trim().is_empty() {
                self.error(&spec.prompt.span, "the prompt is empty", "write what the user asks");
            }
            return spec.prompt.value.clone();
        };
        let Some(plugin) = &self.suite.plugin else {
            self.error(
                name,
                "`skill` needs a plugin",
                "name one in gateproof.yaml, or with --plugin",
            );
            return String::new();
        };
        // Claude Code sends an unknown `/plugin:skill` to the model as it is, and reports success.
        let skills = plugin.skills();
        let Some(skill) = plugin.skill_called(&skills, name) else {
            let help = suggestion(name, skills.iter().map(|skill| skill.name.as_str()));
            self.error(name, format!("the plugin has no skill `{}`", name.value), help);
            return String::new();
        };
        format!("/{}:{} {}", plugin.name, skill.name, spec.prompt.value)
    }

    fn script(&mut self, spec: &Spanned<spec::Script>) -> Vec<Turn> {
        if spec.is_empty() {
            self.lacking(spec, "the script is empty", "give the model a turn, such as `- Done.`");
        }
        let turn = |written: &Either<Text, Spanned<spec::Turn>>| match written {
            Either::Short(text) => Turn { say: Some(text.value.clone()), ..Turn::default() },
            Either::Long(turn) => self.turn(turn),
        };
        spec.iter().map(turn).collect()
    }

    fn turn(&mut self, spec: &Spanned<spec::Turn>) -> Turn {
        let input = spec.input.as_ref().map(|input| self.object(input)).unwrap_or_default();
        if spec.tool.is_none() && (spec.say.is_none() || spec.input.is_some()) {
            self.lacking(spec, "the turn has no `tool`", "write `tool` and `input`, or only `say`");
        }
        if let Some(script) = spec.script.as_ref().filter(|_| {
            !input.contains_key("prompt")
                || spec.tool.as_ref().is_none_or(|tool| tool.value != "Agent")
        }) {
            self.error(
                script,
                "this script would be ignored",
                "it goes with `tool: Agent` and an `input` that has a `prompt`",
            );
        }
        Turn {
            say: spec.say.as_ref().map(|text| text.value.clone()),
            call: spec
                .tool
                .as_ref()
                .map(|tool| ToolRequest { tool: tool.value.clone(), input: input.into() }),
            subagent: spec.script.as_ref().map(|script| self.script(script)).unwrap_or_default(),
        }
    }

    fn grading(&mut self, spec: &Spanned<spec::Agent>) -> Grading {
        let for_evals = [
            span_of(&spec.trials),
            span_of(&spec.budget),
            span_of(&spec.total_budget),
            span_of(&spec.routing),
            spec.rubric.first().map(|text| &text.span),
            span_of(&spec.capability),
        ];
        let (misplaced, help) = match spec.script {
            Some(_) => (for_evals.to_vec(), "it is for an eval, which has no `script`"),
            None => (
                vec![
                    span_of(&spec.told),
                    spec.laws.written(&finishes::SWITCH).map(|flag| &flag.span),
                ],
                "it needs a `script`",
            ),
        };
        for span in misplaced.into_iter().flatten() {
            self.error(span, "this would be ignored here", help);
        }
        if spec.script.is_none() && std::mem::replace(&mut self.has_eval, true) {
            self.error(
                spec,
                "a case can have one agent without a script",
                "move this one to a case of its own",
            );
        }
        if let Some(none) = spec.trials.as_ref().filter(|trials| trials.value == 0) {
            self.error(none, "an eval needs a trial", "write 1 or more");
        }
        if let Some(threshold) = spec.threshold.as_ref().filter(|threshold| {
            spec.rubric.is_empty() || threshold.value <= 0.0 || threshold.value > 1.0
        }) {
            self.error(
                threshold,
                "`threshold` is a share of a `rubric`",
                "write a rubric, and a number above 0 and up to 1, such as 0.8",
            );
        }
        for amount in spec.budget.iter().chain(&spec.total_budget) {
            if !(amount.is_finite() && amount.value > 0.0) {
                self.error(amount, "this is no budget", "write US dollars above 0, such as 0.50");
            }
        }
        for empty in spec.rubric.iter().filter(|statement| statement.trim().is_empty()) {
            self.error(empty, "the statement is empty", "write what the judge should look for");
        }
        Grading {
            trials: spec.trials.as_ref().map(|trials| trials.value),
            budget_usd: spec.budget.as_ref().map(|amount| amount.value),
            total_budget_usd: spec.total_budget.as_ref().map(|amount| amount.value),
            plain_prompt: spec.prompt.value.clone(),
            is_capability: spec.capability.as_ref().is_some_and(|capability| capability.value),
            guards_overblocking: spec
                .routing
                .as_ref()
                .is_some_and(|routing| routing.overblock_guard == Some(true)),
            rubric: spec.rubric.clone(),
            threshold: spec.threshold.clone(),
        }
    }

    fn add_files(&mut self, to: &mut Assertions, spec: &spec::Agent) {
        for (written, expected) in spec.files.iter() {
            let Some(path) = self.inner_path(written).map(|path| path.in_project()) else {
                continue;
            };
            match expected {
                Either::Short(FileState::Exists) => {
                    to.add(Key("files"), &written.span, Claim::Exists(path, true))
                }
                Either::Short(FileState::Absent) => {
                    to.add(Key("files"), &written.span, Claim::Exists(path, false))
                }
                Either::Short(FileState::Unchanged) => {
                    to.add(Key("files"), &written.span, Claim::Unchanged(path))
                }
                Either::Long(tests) => {
                    let compiled = self.file_tests(tests);
                    if compiled.is_empty() {
                        self.lacking(
                            tests,
                            "nothing is asserted of this file",
                            "write `exists`, or add `after`, `names` or `omits`",
                        );
                    }
                    for test in compiled {
                        to.add(Key("files"), &test.span, Claim::File(path.clone(), test.value));
                    }
                }
            }
        }
        // HOME is where Claude Code keeps its own files, so it is not compared.
        for (path, _) in spec
            .changes
            .iter()
            .flat_map(|changes| changes.iter())
            .filter(|(path, _)| path.starts_with("~/"))
        {
            self.error(
                path,
                "an agent's `changes` covers the project only",
                "look at HOME with a command under `then`",
            );
        }
    }

    fn add_tools(&mut self, to: &mut Assertions, spec: &spec::Agent) {
        if let Some(tools) = &spec.tools {
            let ordered = tools.ordered.as_ref().filter(|ordered| !ordered.is_empty());
            if tools.required.is_empty() && tools.forbidden.is_empty() && ordered.is_none() {
                self.lacking(
                    tools,
                    "nothing is asserted of the tools",
                    "add `required`, `forbidden` or `ordered`",
                );
            }
            for name in tools.forbidden.iter().filter(|name| {
                !name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.starts_with("mcp__")
            }) {
                self.error(
                    name,
                    "no call can have this name",
                    "tools are spelt like `Bash`, or `mcp__server__tool`",
                );
            }
            for name in &tools.required {
                to.add(
                    Key("tools"),
                    &name.span,
                    Claim::Tools(ToolTest::Required(name.value.clone())),
                );
            }
            for name in &tools.forbidden {
                to.add(
                    Key("tools"),
                    &name.span,
                    Claim::Tools(ToolTest::Forbidden(name.value.clone())),
                );
            }
            if let Some(names) = ordered {
                to.add(Key("tools"), &names.span, Claim::Tools(ToolTest::Ordered(texts(names))));
            }
        }
        if let Some(names) = &spec.denied {
            to.add(Key("denied"), &names.span, Claim::Tools(ToolTest::Denied(texts(names))));
        }
    }
}

fn span_of<T>(written: &Option<Spanned<T>>) -> Option<&Span> {
    written.as_ref().map(|written| &written.span)
}
