//! Adds a row to a table, with what the gate does on it under the table's own defaults.

use std::fs;
use std::io::ErrorKind;
use std::sync::Arc;

use super::rewrite::Rewrite;
use super::{Preview, describe};
use crate::agents::hooks::Permission;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::base::yaml::{Document, Draft, Node, read_source};
use crate::case::source::FoundCase;
use crate::case::spec::table::{GUARD, POLICY};
use crate::checks::{Action, Observation};
use crate::engine::{Engine, Reruns};
use crate::gate::profile::Profile;
use crate::workspace::RelPath;

type Keys = Vec<(&'static str, Draft)>;
type Problems = Vec<Diagnostic>;

/// The name of a guard's row while its ruling is not yet known.
const ON_TRIAL: &str = "(new)";

pub struct RowDrafter<'a> {
    engine: &'a Engine,
    /// The table's directory, as a case.
    table: FoundCase,
    /// `None` for a table that is yet to be written, and that starts with `heading`.
    stored: Option<(Document, Vec<u8>)>,
    heading: String,
}

/// A row, and the table's file once it has the row.
pub struct NewRow {
    pub entry: FoundCase,
    file: Rewrite,
}

impl NewRow {
    pub fn write(&self) -> Result<(), Diagnostic> {
        self.file.apply()
    }
}

impl<'a> RowDrafter<'a> {
    pub fn new(engine: &'a Engine, table: FoundCase, heading: String) -> Result<Self, Problems> {
        let file = table.file();
        if file.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(vec![Diagnostic::new(format!("{} is read-only", file.display()))]);
        }
        let stored = match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            bytes => {
                let mut problems = Diagnostics::default();
                let source = problems.keep(read_source(&file));
                let document = source.zip(bytes.ok()).and_then(|(source, bytes)| {
                    crate::base::yaml::parse(&source, &mut problems)?;
                    Some((Document::open(&source, &bytes)?, bytes))
                });
                Some(problems.finish(document)?)
            }
        };
        Ok(Self { engine, table, stored, heading })
    }

    /// The file that rows are written to unless they say otherwise.
    pub fn default_path(&self) -> Option<RelPath> {
        RelPath::parse(self.default_of("path")?.text()?).ok()
    }

    /// A row called `name` whose file `path` holds `source`.
    pub fn file_row(
        &self,
        name: &str,
        (path, source): (&RelPath, &str),
        project: &[(RelPath, String)],
        profile: &Profile,
    ) -> Result<NewRow, Problems> {
        self.require("rows")?;
        let mut keys = Keys::new();
        if self.default_path().as_ref() != Some(path) {
            keys.push(("path", Draft::text(path)));
        }
        keys.push(("source", Draft::Passage(source.to_owned())));
        if !project.is_empty() {
            let files = project.iter().map(|(path, text)| (path, Draft::Passage(text.clone())));
            keys.push(("project", Draft::map(files)));
        }
        let with = |more: Keys| {
            let row = Draft::map(keys.iter().cloned().chain(more));
            self.added(name, &Draft::map([("rows", Draft::map([(name, row)]))]))
        };

        let mut blocks = Keys::new();
        // Markers say what is to be found, and an entry would compete with them.
        if self.default_of("check").is_none_or(|check| check.get("markers").is_none()) {
            let action = with(vec![("check", Draft::map([("read_only", Draft::Flag(true))]))])?;
            let seen = self.observe(action, |action| matches!(action, Action::Check(_)))?;
            let tells_failing_apart =
                profile.check.as_ref().is_some_and(|check| check.report.tells_failing_apart());
            let findings = seen.findings.clone().unwrap_or_default();
            let check = describe::check(&seen, &findings, tells_failing_apart);
            blocks.push(self.overruling("check", check, ("report", Draft::List(Vec::new()))));
        }
        if profile.fix.is_some()
            && let Ok(action) = with(vec![("fix", Draft::Map(Vec::new()))])
            && let Ok(seen) = self.observe(action, |action| matches!(action, Action::Fix(..)))
        {
            let unchanged = ("after", Draft::Passage(source.to_owned()));
            blocks.push(self.overruling("fix", describe::fix(path, &seen), unchanged));
        }
        with(blocks)
    }

    /// A row for `command`, in the list of the decision that it gets. A new table is a guard's unless `wants_policy`.
    pub fn call_row(&self, command: &str, wants_policy: bool) -> Result<NewRow, Problems> {
        let is_policy = self
            .stored
            .as_ref()
            .map_or(wants_policy, |(document, _)| document.root().get(POLICY.key).is_some());
        let kind = if is_policy { POLICY } else { GUARD };
        self.require(kind.key)?;
        let listed = |list: &str, name: &str, row| {
            let lists = Draft::map([(list, Draft::List(vec![row]))]);
            self.added(&format!("{list} {name}"), &Draft::map([(kind.key, lists)]))
        };
        let action =
            Draft::map([("command", Draft::text(command)), ("name", Draft::text(ON_TRIAL))]);
        let seen = self.observe(listed(kind.lists[0], ON_TRIAL, action)?, |_| true)?;
        let list = match (seen.answer, seen.hook.unwrap_or_default()) {
            (Some(answer), _) => answer.decision.to_string(),
            (None, outcome) if outcome.fired == 0 => {
                let why = outcome.passed_over.join("; ");
                return Err(vec![Diagnostic::new("no hook is asked about this command").help(why)]);
            }
            (None, outcome) if !outcome.flaws.is_empty() => {
                let message = "a hook is broken, so there is no decision to record";
                return Err(vec![Diagnostic::new(message).help(outcome.flaws[0].to_string())]);
            }
            (None, outcome) => outcome.permission.map_or("none", Permission::name).to_owned(),
        };
        listed(&list, command.trim_end(), Draft::text(command))
    }

    /// A block that leaves `key` out would get that of the defaults, so it is written.
    fn overruling(
        &self,
        name: &'static str,
        mut block: Draft,
        (key, value): (&str, Draft),
    ) -> (&'static str, Draft) {
        if let Draft::Map(keys) = &mut block
            && keys.iter().all(|(own, _)| own != key)
            && self.default_of(name).is_some_and(|default| default.get(key).is_some())
        {
            keys.push((key.to_owned(), value));
        }
        (name, block)
    }

    fn default_of(&self, key: &str) -> Option<&Node> {
        self.stored.as_ref()?.0.root().get("defaults")?.get(key)
    }

    fn require(&self, kind: &str) -> Result<(), Problems> {
        let Some((document, _)) = &self.stored else { return Ok(()) };
        let help = match (document.root().get("each"), document.root().get(kind)) {
            (None, Some(_)) => return Ok(()),
            (Some(_), _) => "its rows are files: put one that `each` matches beside it",
            (None, None) => "name another directory",
        };
        let file = self.table.file();
        Err(vec![Diagnostic::new(format!("{} is no table of `{kind}`", file.display())).help(help)])
    }

    /// The row `name` of the table that has gained `addition`.
    fn added(&self, name: &str, addition: &Draft) -> Result<NewRow, Problems> {
        let path = self.table.file();
        let refusal = |message: &str, help: &str| {
            vec![Diagnostic::new(format!("{}: {message}", path.display())).help(help)]
        };
        let is_it = |row: &FoundCase| row.source.row().is_some_and(|row| row.name == name);
        let rows_in = |text: &Arc<Source>| self.table.rows_in(text).unwrap_or_default();
        let (text, old, new) = if let Some((document, old)) = &self.stored {
            if rows_in(document.root().span.source()).iter().any(is_it) {
                return Err(refusal(
                    &format!("it has a row `{name}` already"),
                    "`bless` updates it",
                ));
            }
            let (text, new) = document.extended(addition).ok_or_else(|| {
                refusal("the row cannot be added without changing another", "add it by hand")
            })?;
            (text, old.clone(), new)
        } else {
            let text = self.heading.clone() + &addition.to_yaml();
            (Source::new(&path, text.clone()), Vec::new(), text.into_bytes())
        };
        let rows = rows_in(&text);
        match rows.iter().find(|row| is_it(row)) {
            Some(row) => Ok(NewRow { entry: row.clone(), file: Rewrite { path, old, new } }),
            None => Err(rows.first().and_then(|table| table.compile().err()).unwrap_or_default()),
        }
    }

    /// What the block that `is_wanted` saw. The table's defaults may give the row others.
    fn observe(
        &self,
        row: NewRow,
        is_wanted: fn(&Action) -> bool,
    ) -> Result<Observation, Problems> {
        let entry = row.entry.for_each_agent().swap_remove(0);
        let result = self.engine.run(&entry, Reruns::default());
        let preview = Preview { entry, result };
        let mut blocks = preview.result.results.iter().flat_map(|results| results.observed());
        match blocks.find(|(block, _)| is_wanted(&block.action)) {
            Some((_, observed)) => Ok(observed.seen.clone()),
            None => Err(preview.seen().err().unwrap_or_default()),
        }
    }
}
