//! A case that has been found and not yet compiled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stray::Stray;
use super::{CaseSource, table};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::base::yaml;
use crate::base::yaml::{Decode, Node};
use crate::case;
use crate::case::spec::case as spec;
use crate::case::{Case, Suite, SuiteResult, Written};
use crate::checks::Doubt;
use crate::workspace::RelPath;

/// It is small, so a run can hold many.
#[derive(Clone, Debug)]
pub struct FoundCase {
    pub suite_name: Arc<str>,
    /// The suite's folder, absolute.
    pub suite_root: Arc<Path>,
    pub suite: SuiteResult,
    /// The case's path from its suite.
    pub name: String,
    /// The agent as which it is run, if it has a hook and some agents are named.
    pub agent: Option<AgentKind>,
    pub source: Arc<dyn CaseSource>,
}

impl FoundCase {
    /// A case that stands alone in a run of `suite`.
    pub fn single(suite: &Arc<Suite>, source: impl CaseSource + 'static) -> Self {
        let name = source.folder().strip_prefix(&suite.folder).unwrap_or(source.folder());
        Self {
            suite_name: "".into(),
            suite_root: suite.folder.as_path().into(),
            suite: Ok(Arc::clone(suite)),
            name: name.to_string_lossy().into_owned(),
            agent: None,
            source: Arc::new(source),
        }
    }

    /// Its name with its suite's, which no other case of a run has.
    pub fn id(&self) -> String {
        format!("{}/{}", self.suite_name, self.label())
    }

    /// Its name, with its agent unless that is Claude Code.
    pub fn label(&self) -> String {
        self.name.clone() + &AgentKind::suffix(self.agent)
    }

    /// One entry for each agent that it is run as.
    pub fn for_each_agent(self) -> Vec<Self> {
        let spec = self.spec().filter(spec::Case::has_hook);
        match self.suite.as_ref().ok().zip(spec) {
            Some((suite, spec)) if spec.agents.is_some() || !suite.agents.is_default() => {
                let running = suite.agents.running(&spec).into_iter();
                running.map(|agent| Self { agent: Some(agent), ..self.clone() }).collect()
            }
            _ => vec![self],
        }
    }

    /// Its name, without that of its row.
    pub fn directory_name(&self) -> &str {
        let row = self.source.row();
        row.and_then(|row| self.name.strip_suffix(&format!("/{}", row.name))).unwrap_or(&self.name)
    }

    pub fn file(&self) -> PathBuf {
        self.source.file()
    }

    /// Its own file, and each `after_file`.
    pub fn expectation_files(&self) -> Vec<PathBuf> {
        let spec = self.spec();
        let answers =
            spec.iter().flat_map(spec::Case::answer_files).map(|path| self.folder().join(&**path));
        answers.chain([self.file()]).collect()
    }

    /// If `text`, as the file of this directory, is a table: its rows, or one entry that says what is wrong with it.
    pub fn rows_in(&self, text: &Arc<Source>) -> Option<Vec<Self>> {
        self.rows_and_doubts_in(text, &mut Vec::new())
    }

    pub(super) fn rows_and_doubts_in(
        &self,
        text: &Arc<Source>,
        doubts: &mut Vec<Doubt>,
    ) -> Option<Vec<Self>> {
        let directory = self.directory_name();
        let entry = |name, source| Self { name, source, ..self.clone() };
        Some(match table::rows(self.folder(), text, &self.suite, doubts)? {
            Ok(rows) => rows
                .into_iter()
                .map(|row| entry(format!("{directory}/{}", row.name), Arc::new(row)))
                .collect(),
            Err(problems) => {
                let stray = Stray { folder: self.folder().to_owned(), file: self.file(), problems };
                vec![entry(directory.to_owned(), Arc::new(stray))]
            }
        })
    }

    /// The path by which the command line names it.
    pub fn path(&self) -> String {
        let folder = self.folder().to_string_lossy();
        self.source.row().map_or_else(|| folder.to_string(), |row| format!("{folder}/{}", row.name))
    }

    pub fn is_strict(&self) -> bool {
        self.suite.as_ref().is_ok_and(|suite| suite.is_strict)
    }

    /// Feeds `digest` all that the case is made of, as far as that can be read.
    pub fn describe(&self, digest: &mut impl FnMut(&[u8])) {
        digest(self.id().as_bytes());
        if let Some(document) = self.source.document(&mut Diagnostics::default()) {
            for (path, text) in yaml::leaves(&document) {
                digest(path.join("/").as_bytes());
                digest(text.as_bytes());
            }
        }
        self.source.fixture(&[]).unwrap_or_default().describe(digest);
    }

    pub fn folder(&self) -> &Path {
        self.source.folder()
    }

    /// Its tags, as far as they can be read. Nothing is compiled for this.
    pub fn tags(&self) -> Vec<String> {
        self.spec().map(|spec| yaml::texts(&spec.tags)).unwrap_or_default()
    }

    /// The rules that it switches on, as far as that can be read.
    pub fn rules(&self) -> Vec<String> {
        let written =
            || Vec::from_iter(self.spec().and_then(|spec| spec.rule).map(|rule| rule.value));
        self.source.native().map_or_else(written, |test| test.rules.clone())
    }

    /// Whether it has an `agent` or a `policy` block, and is otherwise ready to run.
    pub fn needs_agent(&self) -> bool {
        let has_agent = |spec: spec::Case| {
            spec.stages().iter().any(|stage| stage.agent.is_some() || stage.policy.is_some())
        };
        self.spec().is_some_and(has_agent) && self.compile().is_ok()
    }

    pub fn compile(&self) -> Result<Case, Vec<Diagnostic>> {
        self.compile_document(|problems| self.source.document(problems))
    }

    /// Compiles the case as it would be if its file held `text`.
    pub fn compile_as(&self, text: &Arc<Source>) -> Result<Case, Vec<Diagnostic>> {
        self.compile_document(|problems| yaml::parse(text, problems))
    }

    fn spec(&self) -> Option<spec::Case> {
        let ignored = &mut Diagnostics::default();
        spec::Case::decode(&self.source.document(ignored)?, ignored)
    }

    fn compile_document(
        &self,
        read: impl FnOnce(&mut Diagnostics) -> Option<Node>,
    ) -> Result<Case, Vec<Diagnostic>> {
        let suite = self.suite.as_ref().map_err(|problems| problems.to_vec())?;
        let mut problems = Diagnostics::default();
        let written = read(&mut problems).and_then(|node| self.written(&node, &mut problems));
        let case = written.map(|written| case::compile(written, suite, &mut problems));
        problems.finish(case)
    }

    fn written(&self, node: &Node, problems: &mut Diagnostics) -> Option<Written<'_>> {
        let spec = node.span.wrap(spec::Case::decode(node, problems)?);
        let answers: Vec<_> = spec.answer_files().flat_map(|path| RelPath::parse(path)).collect();
        let fixture = self.source.fixture(&answers);
        let at_start = |error| Diagnostic::at(&node.span.source().span(0..0), format!("{error}"));
        let fixture = problems.keep(fixture.map_err(at_start)).unwrap_or_default();
        Some(Written {
            spec,
            fixture,
            agent: self.agent.unwrap_or_default(),
            folder: self.folder(),
            native: self.source.native(),
        })
    }
}
