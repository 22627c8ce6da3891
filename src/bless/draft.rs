//! Writes a first `expect.yaml` from what the gate does with some files.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::sync::Arc;

use super::Looked;
use crate::diagnostic::{Diagnostic, Source};
use crate::hooks::{Event, Permission};
use crate::machine::{Entry as TreeEntry, RelPath};
use crate::outcome::{Channel, Field, Finding, Findings, Observation, Tally};
use crate::plan::{self, Entry, Suite};
use crate::run::Runner;
use crate::yaml::{block_scalar, flow_scalar};

/// The fields that say what and where a finding is. A message's wording is not worth pinning.
const WRITTEN: [Field; 8] = [
    Field::Rule,
    Field::File,
    Field::Line,
    Field::Column,
    Field::Block,
    Field::Quote,
    Field::Severity,
    Field::Fails,
];

/// The events that need no file, each with the further lines of its hook block.
const PLAIN_EVENTS: [(Event, &str); 4] = [
    (Event::SessionStart, ""),
    (Event::UserPromptSubmit, "      prompt: Hello.\n"),
    (Event::PreToolUse, "      tool: Bash\n      input: {command: ls}\n"),
    (Event::Stop, ""),
];

/// Runs made-up cases on the files of one folder.
pub struct Drafter<'a> {
    pub runner: &'a Runner<'a>,
    pub entry: &'a Entry,
    pub suite: &'a Arc<Suite>,
}

impl Drafter<'_> {
    pub fn check(&self, path: &RelPath, args: &[String]) -> Looked {
        let args: Vec<_> = args.iter().map(|arg| flow_scalar(arg)).collect();
        self.on_file("", path, &format!("check: {{args: [{}], read_only: true}}", args.join(", ")))
    }

    /// The text of a case about `paths`, and a note on each that it leaves out.
    pub fn draft(&self, paths: &[RelPath]) -> Result<(String, Vec<String>), Vec<Diagnostic>> {
        let has_check = self.suite.profile.as_ref().is_some_and(|profile| profile.check.is_some());
        let (mut body, mut notes, mut first_problem) = (String::new(), Vec::new(), None);
        for path in paths {
            let entry =
                if has_check { self.file_entry(&body, path) } else { self.edit_stage(&body, path) };
            match entry {
                Ok(entry) => body += &entry,
                Err(problems) => {
                    let gap =
                        if has_check { "it is not checked" } else { "no edit of it is tested" };
                    notes.extend(
                        problems
                            .first()
                            .map(|why| format!("{path} is copied, but {gap}: {}", why.message)),
                    );
                    first_problem.get_or_insert(problems);
                }
            }
        }
        let registered = self.suite.plugin.iter().flat_map(|plugin| &plugin.hooks.handlers);
        for (event, lines) in PLAIN_EVENTS.into_iter().filter(|_| !has_check) {
            match self.hook_stage(&body, event, lines) {
                Ok(stage) => body += &stage,
                Err(problems) if registered.clone().any(|handler| handler.event == event) => {
                    notes.extend(
                        problems
                            .first()
                            .map(|why| format!("no stage fires {event}: {}", why.message)),
                    );
                }
                Err(_) => {}
            }
        }
        if body.is_empty() {
            if !has_check {
                let message = "no hook answers an edit, a shell command, a prompt, a session's start or a stop";
                return Err([Diagnostic::new(message).help(
                    "write the case yourself, with the `event` and `tool` that your hook matches",
                )]
                .into_iter()
                .chain(first_problem.into_iter().flatten())
                .collect());
            }
            return Err(first_problem.unwrap_or_else(|| {
                vec![
                    Diagnostic::new("there is nothing to assert")
                        .help("name a file for the gate to look at"),
                ]
            }));
        }
        Ok((format!("stages:\n{}{body}", if has_check { "  - files:\n" } else { "" }), notes))
    }

    /// Each look comes after the entries so far, since a fix of the whole project changes what is left.
    fn file_entry(&self, earlier: &str, path: &RelPath) -> Result<String, Vec<Diagnostic>> {
        let profile = self.suite.profile.as_ref();
        let checked = self.on_file(earlier, path, "check: {read_only: true}");
        let findings = checked.seen()?.findings.clone().unwrap_or_default();
        let mut entry = format!(
            "      - path: {}\n{}",
            flow_scalar(&path.to_string()),
            self.check_text(&findings)
        );
        if profile.is_some_and(|profile| profile.fix.is_some()) {
            entry += &self
                .on_file(earlier, path, "fix: {}")
                .seen()
                .map(|seen| fix_text(path, seen))
                .unwrap_or_default();
        }
        if profile.is_some_and(|profile| profile.context.is_some()) {
            entry += &self
                .on_file(earlier, path, "context: {read_only: true}")
                .seen()
                .map(|seen| context_text(&findings, seen))
                .unwrap_or_default();
        }
        Ok(entry)
    }

    fn check_text(&self, findings: &Findings) -> String {
        let mut text = format!(
            "        check:\n          failing: {}\n          reporting: {}\n",
            findings.count(Tally::Failing),
            findings.count(Tally::Reporting)
        );
        let check = self.suite.profile.as_ref().and_then(|profile| profile.check.as_ref());
        let is_written = |field: &Field| {
            WRITTEN.contains(field)
                && (*field != Field::Fails
                    || check.is_some_and(|check| check.report.tells_failing_apart()))
        };
        let is_short =
            |value: &dyn ToString| (1..=80).contains(&value.to_string().trim_matches('"').len());
        let matcher = |finding: &Finding| {
            Finding(
                finding
                    .0
                    .clone()
                    .into_iter()
                    .filter(|(field, value)| {
                        is_written(field) && (*field != Field::Quote || is_short(value))
                    })
                    .collect(),
            )
        };
        let mut matchers =
            findings.list.iter().map(matcher).filter(|matcher| !matcher.0.is_empty()).peekable();
        if matchers.peek().is_some() {
            text += "          report:\n";
        }
        text + &matchers.map(|matcher| format!("            - {matcher}\n")).collect::<String>()
    }

    fn edit_stage(&self, earlier: &str, path: &RelPath) -> Result<String, Vec<Diagnostic>> {
        let text = std::fs::read_to_string(path.under(&self.entry.folder))
            .map_err(|error| vec![Diagnostic::new(format!("cannot read it as text: {error}"))])?;
        let (path, text) = (flow_scalar(&path.to_string()), block_scalar(&text, 10));
        let edit = format!("      edit:\n        path: {path}\n        content: {text}\n");
        let stage = |event| self.hook_stage(earlier, event, &edit);
        match (stage(Event::PreToolUse), stage(Event::PostToolUse)) {
            (Ok(guard), Ok(edit)) => Ok(guard + &edit),
            (guard, edit) => edit.or_else(|problems| guard.map_err(|_| problems)),
        }
    }

    fn hook_stage(
        &self,
        earlier: &str,
        event: Event,
        lines: &str,
    ) -> Result<String, Vec<Diagnostic>> {
        let mut stage = format!("  - hook:\n      event: {event}\n{lines}");
        let looked = self.look(format!("stages:\n{earlier}{stage}"));
        let outcome = looked.seen()?.hook.clone().unwrap_or_default();
        if outcome.fired == 0 {
            return Err(vec![Diagnostic::new(outcome.passed_over.join("; "))]);
        }
        let reason = outcome
            .reasons
            .iter()
            .flat_map(|reason| reason.lines())
            .find(|line| !line.trim().is_empty());
        stage += &format!("      blocks: {}\n", outcome.blocks);
        // `blocks: false` alone would also hold for a guard that approves everything.
        if event == Event::PreToolUse {
            stage += &format!(
                "      permission: {}\n",
                outcome.permission.map_or("none", Permission::name)
            );
        }
        stage.extend(reason.map(|line| format!("      names: [{}]\n", flow_scalar(line))));
        Ok(stage)
    }

    fn on_file(&self, earlier: &str, path: &RelPath, block: &str) -> Looked {
        self.look(format!(
            "stages:\n  - files:\n{earlier}      - {{path: {}, {block}}}\n",
            flow_scalar(&path.to_string())
        ))
    }

    fn look(&self, text: String) -> Looked {
        let case = plan::compile_text(
            &Source::new(self.entry.file(), text),
            &self.entry.folder,
            self.suite,
        );
        Looked(self.runner.compiled(self.entry, case, None))
    }
}

fn fix_text(path: &RelPath, seen: &Observation) -> String {
    let (mut own, mut others) = (String::new(), String::new());
    for change in seen.changes.iter().flatten().filter(|change| !change.implied) {
        let text =
            change.after.as_ref().and_then(TreeEntry::content).and_then(|content| content.text());
        let _ = match text.filter(|_| change.path == path.in_project()) {
            Some(text) => writeln!(own, "          after: {}", block_scalar(text, 12)),
            None => writeln!(
                others,
                "            {}: {}",
                flow_scalar(&change.path.to_string()),
                change.kind()
            ),
        };
    }
    match (own.as_str(), others.as_str()) {
        ("", "") => "        fix: {}\n".to_owned(),
        (_, "") => format!("        fix:\n{own}"),
        _ => format!("        fix:\n{own}          changes:\n{others}"),
    }
}

/// That the context names the rules which fired, where it does.
fn context_text(findings: &Findings, seen: &Observation) -> String {
    let text = seen.text(Channel::Context).unwrap_or_default();
    let is_named = |rule: &&str| {
        seen.rules
            .as_ref()
            .map_or(text.contains(rule), |listed| listed.iter().any(|name| name == rule))
    };
    let rules: BTreeSet<_> = findings
        .list
        .iter()
        .filter_map(|finding| finding.text(Field::Rule))
        .filter(is_named)
        .map(flow_scalar)
        .collect();
    if rules.is_empty() {
        String::new()
    } else {
        format!("        context:\n          names: [{}]\n", Vec::from_iter(rules).join(", "))
    }
}
