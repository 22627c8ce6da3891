//! Writes a first `expect.yaml` from what the gate does with some files.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};
use crate::machine::{Entry as TreeEntry, RelPath};
use crate::outcome::{Channel, Field, Finding, Findings, Observation, Tally};
use crate::plan::{self, Entry, Suite};
use crate::run::{Executed, Runner};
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

/// The events that need no file, as the lines of a hook block.
const PLAIN_EVENTS: [&str; 4] = [
    "      event: SessionStart\n",
    "      event: UserPromptSubmit\n      prompt: Hello.\n",
    "      event: PreToolUse\n      tool: Bash\n      input: {command: ls}\n",
    "      event: stop\n",
];

/// Runs made-up cases on the files of one folder.
pub struct Drafter<'a> {
    pub runner: &'a Runner<'a>,
    pub entry: &'a Entry,
    pub suite: &'a Arc<Suite>,
}

/// A made-up case that has run.
pub struct Looked(pub Executed);

impl Looked {
    /// What its last block saw, or why it saw nothing.
    pub fn seen(&self) -> Result<&Observation, Vec<Diagnostic>> {
        let Executed { report, record } = &self.0;
        let complete =
            record.as_ref().filter(|record| record.blocks.len() == record.case.blocks().count());
        complete.and_then(|record| record.blocks.last()).map(|(seen, _)| seen).ok_or_else(|| {
            let problem = report
                .surfaces
                .values()
                .flat_map(|cell| &cell.assertions)
                .filter_map(|one| one.problem.as_deref())
                .next_back();
            let output = report
                .commands
                .last()
                .map(|command| format!("output: {}{}", command.stdout, command.stderr));
            // The made-up text is in no file, so there is no line to point at.
            let unplaced = |problem: &Diagnostic| Diagnostic {
                at: None,
                notes: problem.notes.iter().cloned().chain(output.clone()).collect(),
                message: problem.message.clone(),
            };
            problem
                .into_iter()
                .map(unplaced)
                .chain(
                    report
                        .invalid
                        .iter()
                        .map(|one| if self.is_made_up(one) { unplaced(one) } else { one.clone() }),
                )
                .collect()
        })
    }

    fn is_made_up(&self, problem: &Diagnostic) -> bool {
        problem.at.as_ref().is_some_and(|at| at.file == self.0.report.file)
    }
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
            match if has_check {
                self.file_entry(&body, path)
            } else {
                self.edit_stage(&body, path)
            } {
                Ok(entry) => body += &entry,
                Err(problems) => {
                    notes.extend(problems.first().map(|problem| {
                        format!(
                            "{path} is copied, but nothing is asserted of it: {}",
                            problem.message
                        )
                    }));
                    first_problem.get_or_insert(problems);
                }
            }
        }
        if !has_check {
            for event in PLAIN_EVENTS {
                body += &self.hook_stage(&body, event).unwrap_or_default();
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
        let stage = |event: &str| {
            let (path, text) = (flow_scalar(&path.to_string()), block_scalar(&text, 10));
            self.hook_stage(earlier, &format!("      event: {event}\n      edit:\n        path: {path}\n        content: {text}\n"))
        };
        match (stage("PreToolUse"), stage("edit")) {
            (Ok(guard), Ok(edit)) => Ok(guard + &edit),
            (guard, edit) => edit.or_else(|problems| guard.map_err(|_| problems)),
        }
    }

    fn hook_stage(&self, earlier: &str, event: &str) -> Result<String, Vec<Diagnostic>> {
        let stage = format!("  - hook:\n{event}");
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
        Ok(format!(
            "{stage}      blocks: {}\n{}",
            outcome.blocks,
            reason
                .map(|line| format!("      names: [{}]\n", flow_scalar(line)))
                .unwrap_or_default()
        ))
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
