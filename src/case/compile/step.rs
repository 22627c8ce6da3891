//! A stage's steps.

use super::Compiler;
use crate::base::diagnostic::{Placed, Span, Spanned, suggestion};
use crate::base::yaml::{Decode, Text};
use crate::case::Step;
use crate::case::spec::step as spec;
use crate::gate::spec::profile::STEP_KEYS;
use crate::workspace::{Edit, EditKind, Env, Launch};

impl Compiler<'_> {
    pub(super) fn step(&mut self, spec: &Spanned<spec::Step>) -> Option<Step> {
        let suite = self.suite;
        let profile = suite.profile.as_ref();
        // Each action that is written: its key, its place, and the step if it compiled.
        let mut actions: Vec<(&str, &Span, Option<Step>)> = Vec::new();
        let mut options: Vec<&str> = Vec::new();
        let mut runs_target = spec.run.is_some();
        if let Some(args) = &spec.run {
            actions.push(("run", &args.span, self.run_step(args, spec.actor.as_ref())));
        }
        if let Some(script) = &spec.sh {
            if script.trim().is_empty() {
                self.error(script, "the script is empty", "write a command, or remove the step");
            }
            actions.push(("sh", &script.span, Some(Step::Run(Launch::script(script)))));
        }
        if let Some(write) = &spec.write {
            actions.push(("write", &write.span, self.edit(write).map(Step::Write)));
        }
        if let Some(path) = &spec.remove {
            actions.push(("remove", &path.span, self.inner_path(path).map(Step::Remove)));
        }
        for (key, node) in &spec.other {
            if let Some(named) = profile.and_then(|profile| profile.steps.get(key.as_str())) {
                options.extend(named.option_names());
                let env = self.actor(None);
                let step = String::decode(node, self.problems)
                    .map(|value| named.bind(value, env, &spec.other, self.problems));
                actions.push((key, &key.span, step.map(Step::Named)));
            } else if profile.is_some_and(|profile| profile.name == key.value) {
                runs_target = true;
                let args = Spanned::decode(node, self.problems);
                actions.push((
                    key,
                    &key.span,
                    args.and_then(|args| self.run_step(&args, spec.actor.as_ref())),
                ));
            }
        }
        for (key, _) in &spec.other {
            if !options.contains(&key.as_str())
                && actions.iter().all(|(action, ..)| *action != key.value)
            {
                self.stray_key(key);
            }
        }
        if let Some(actor) = spec.actor.as_ref().filter(|_| !runs_target && !actions.is_empty()) {
            self.error(
                actor,
                "`actor` would be ignored here",
                "it goes with a step that runs the target",
            );
        }
        actions.sort_by_key(|(_, span, _)| span.range().start);
        match actions.as_slice() {
            [] => self.lacking(
                spec,
                "the step has no action",
                "write `run`, `sh`, `write` or `remove`",
            ),
            [(first, ..), (second, span, _), ..] => {
                self.error(
                    *span,
                    format!("the step has two actions, `{first}` and `{second}`"),
                    "give each a step of its own",
                );
            }
            [_] => {}
        }
        actions.pop()?.2
    }

    fn stray_key(&mut self, key: &Text) {
        let profile = self.suite.profile.as_ref();
        let steps = || profile.into_iter().flat_map(|profile| &profile.steps);
        if let Some((owner, _)) =
            steps().find(|(_, step)| step.option_names().any(|option| option == key.value))
        {
            return self.error(
                key,
                format!("`{}` would be ignored here", key.value),
                format!("it goes with `{owner}`"),
            );
        }
        let named = steps().flat_map(|(name, step)| step.option_names().chain([name.as_str()]));
        let known =
            STEP_KEYS.into_iter().chain(profile.map(|profile| profile.name.as_str())).chain(named);
        self.problems.unknown("key", key, key, known);
    }

    fn run_step(&mut self, args: &Spanned<Vec<Text>>, actor: Option<&Text>) -> Option<Step> {
        let env = self.actor(actor);
        Some(Step::Run(Launch { env, ..self.target_launch(args)? }))
    }

    /// The target with these arguments, and with those that its profile always adds.
    pub(super) fn target_launch(&mut self, args: &Spanned<Vec<Text>>) -> Option<Launch> {
        let words = self.arguments(args);
        Some(
            self.require("bin", &args.span, |profile| profile.run.as_ref())?
                .launch(&[("args", &words)]),
        )
    }

    /// The variables of the actor `name`, or of the profile's first.
    fn actor(&mut self, name: Option<&Text>) -> Env {
        let actors = self
            .suite
            .profile
            .as_ref()
            .map(|profile| profile.actors.as_slice())
            .unwrap_or_default();
        let found = actors.iter().find(|(known, _)| name.is_none_or(|name| name.value == *known));
        if let (Some(name), None) = (name, found) {
            self.error(
                name,
                format!("the profile has no actor `{}`", name.value),
                suggestion(name, actors.iter().map(|(known, _)| known.as_str())),
            );
        }
        found.map(|(_, env)| env.clone()).unwrap_or_default()
    }

    pub(super) fn edit(&mut self, spec: &Spanned<spec::Write>) -> Option<Edit> {
        let path = self.inner_path(&spec.path);
        let kind = match (&spec.content, &spec.append, &spec.replace) {
            (content, None, None) => EditKind::Content(
                content.as_ref().map(|text| text.value.clone()).unwrap_or_default(),
            ),
            (None, Some(text), None) if !text.is_empty() => EditKind::Append(text.value.clone()),
            (None, None, Some(replace)) if !replace.old.is_empty() => {
                EditKind::Replace { old: replace.old.value.clone(), new: replace.new.value.clone() }
            }
            (None, Some(empty), None) => {
                return self.refuse(empty, "there is nothing to append", "write the text");
            }
            (None, None, Some(replace)) => {
                return self.refuse(
                    &replace.old.span,
                    "there is nothing to replace",
                    "write the text that the file holds",
                );
            }
            _ => {
                return self.refuse(
                    spec,
                    "only one of `content`, `append` and `replace` can be written",
                    "give each a step of its own",
                );
            }
        };
        Some(Edit { path: path?, kind })
    }

    fn refuse<T>(&mut self, at: &impl Placed, message: &str, help: &str) -> Option<T> {
        self.error(at, message, help);
        None
    }
}
