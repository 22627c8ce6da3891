//! What a case seeds: variables, files, shims and ready-made machines.

use std::collections::BTreeMap;

use super::Compiler;
use crate::base::diagnostic::{Diagnostics, Span, Spanned};
use crate::base::yaml::{Either, Entries, Text};
use crate::case::ProjectHooks;
use crate::case::machines::Options;
use crate::case::spec::machine::FileText;
use crate::case::spec::{case, machine};
use crate::gate::requirements::{allow, variables};
use crate::workspace::{
    ArgPattern, Fixture, RelPath, Root, SeededFile, Shim, ShimAnswer, TreePath,
};

const DEFAULT_MODE: u32 = 0o644;

impl Compiler<'_> {
    pub(super) fn seed(&mut self, spec: &case::Case) {
        let setup = &mut self.setup;
        setup.env.extend(variables(&spec.env, self.problems));
        allow(
            &mut setup.allowance,
            (&spec.writable, spec.network),
            &self.suite.host,
            self.problems,
        );
        setup.timeout = spec.timeout.map_or(setup.timeout, |timeout| timeout.0);
        for (written, path, file) in
            files(&spec.home, &spec.project, &Options::default(), self.problems)
        {
            if setup.has(&path) {
                self.problems.error(
                    written,
                    "the case already has this file",
                    "keep one of the two",
                );
            }
            setup.files.insert(path, file);
        }
        setup.shims = shims(&spec.shims, &Options::default(), self.problems);

        // The case's own files and answers win over those of its machines.
        let mut from_machines: BTreeMap<TreePath, (&str, SeededFile)> = BTreeMap::new();
        for (name, chosen) in spec.machines.iter() {
            self.suite.machines.for_each_part(
                name,
                chosen,
                self.problems,
                |part, options, problems| {
                    for (_, path, file) in files(&part.home, &part.project, options, problems) {
                        if setup.has(&path) {
                            continue;
                        }
                        if let Some((other, _)) =
                            from_machines.get(&path).filter(|(other, earlier)| {
                                *other != name.value && earlier.text != file.text
                            })
                        {
                            let message = format!(
                                "the machines `{other}` and `{}` give `{path}` different texts",
                                name.value
                            );
                            problems.error(name, message, "settle it by giving the case that file");
                        }
                        from_machines.insert(path, (name, file));
                    }
                    for (program, shim) in shims(&part.shims, options, problems) {
                        setup.shims.entry(program).or_default().responses.extend(shim.responses);
                    }
                },
            );
        }
        setup.files.extend(from_machines.into_iter().map(|(path, (_, file))| (path, file)));

        let target = self
            .suite
            .profile
            .as_ref()
            .filter(|profile| profile.bin.is_some())
            .map(|profile| &profile.name);
        if let Some((name, _)) = spec.shims.iter().find(|(name, _)| Some(&name.value) == target) {
            self.error(
                name,
                "this shim would hide the target",
                "a case tests the real program; shim what it calls",
            );
        }
    }

    /// Returns the files that were added, and what asks for a repository if they need one.
    /// A file of the case's own takes the place of the project's.
    pub(super) fn add_project_hooks(
        &mut self,
        spec: &case::Case,
        whole: &Span,
    ) -> (Fixture, Option<Span>) {
        let needs_them = |stage: &case::Stage| {
            stage.hook.is_some() || stage.policy.is_some() || stage.agent.is_some()
        };
        let hooks =
            self.suite.project_hooks.as_ref().filter(|_| spec.stages().iter().any(needs_them));
        let Some(ProjectHooks { files, span, .. }) = hooks else { return Default::default() };
        let mut added = files.fixture.clone();
        for path in files.fixture.files().filter(|path| self.setup.has(&path.in_project())) {
            added.remove(path);
        }
        self.setup.fixture.extend(&added);
        (added, files.has_repository.then(|| span.as_ref().unwrap_or(whole).clone()))
    }
}

fn files<'a>(
    home: &'a Entries<FileText>,
    project: &'a Entries<FileText>,
    options: &Options,
    problems: &mut Diagnostics,
) -> Vec<(&'a Text, TreePath, SeededFile)> {
    let mut files = Vec::new();
    for (root, (written, file)) in home
        .iter()
        .map(|entry| (Root::Home, entry))
        .chain(project.iter().map(|entry| (Root::Project, entry)))
    {
        let (text, mode) = match file {
            Either::Short(text) => (text, None),
            Either::Long(file) => (&file.content, file.mode),
        };
        let file =
            SeededFile { text: options.fill(text), mode: mode.map_or(DEFAULT_MODE, |mode| mode.0) };
        let relative = written.strip_prefix("~/").filter(|_| root == Root::Home).unwrap_or(written);
        match RelPath::parse(relative) {
            Ok(path) if !path.is_root() => files.push((written, TreePath { root, path }, file)),
            Ok(_) => problems.error(written, "this is the root itself", "name a file inside it"),
            Err(error) => problems.error(
                written,
                error.to_string(),
                "write a relative path that stays inside the workspace",
            ),
        }
    }
    files
}

fn shims(
    written: &Entries<Spanned<Vec<machine::Response>>>,
    options: &Options,
    problems: &mut Diagnostics,
) -> BTreeMap<String, Shim> {
    let mut shims = BTreeMap::new();
    for (name, answers) in written.iter() {
        if matches!(name.as_str(), "" | "." | "..")
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
        {
            problems.error(name, "this cannot be a shim's name", "use letters, digits and `._+-`");
        }
        if answers.is_empty() {
            problems.lacking(
                answers,
                "the shim has no answer",
                "give it at least one, such as {args: [--version]}",
            );
        }
        let mut responses: Vec<ShimAnswer> = Vec::new();
        for answer in answers.iter() {
            if let Some(text) = answer
                .args
                .iter()
                .chain(&answer.stdout)
                .chain(&answer.stderr)
                .find(|text| text.contains('\0'))
            {
                problems.error(text, "a shim cannot take or print a NUL character", "remove it");
            }
            let args: Vec<_> =
                answer.args.iter().map(|arg| ArgPattern::parse(&options.fill(arg))).collect();
            if responses.iter().any(|earlier| earlier.args == args) {
                problems.error(
                    &answer.args.span,
                    "an earlier answer has the same arguments",
                    "the first match wins, so remove one",
                );
            }
            let output = |text: &Option<Text>| {
                text.as_ref().map(|text| options.fill(text)).unwrap_or_default()
            };
            responses.push(ShimAnswer {
                args,
                stdout: output(&answer.stdout),
                stderr: output(&answer.stderr),
                exit: answer.exit.unwrap_or(0),
            });
        }
        shims.insert(name.value.clone(), Shim { responses });
    }
    shims
}
