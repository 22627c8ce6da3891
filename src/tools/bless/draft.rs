//! Writes a first `expect.yaml` from what the gate does with some files.

use std::path::Path;
use std::sync::Arc;

use super::{Preview, describe};
use crate::agents::AgentKind;
use crate::agents::hooks::Event;
use crate::base::diagnostic::{Diagnostic, Label, Span};
use crate::base::yaml::Draft;
use crate::case::Suite;
use crate::case::source::{FoundCase, InMemory};
use crate::engine::{Engine, Reruns};
use crate::gate::profile::Profile;
use crate::workspace::{Fixture, RelPath};

type Keys = Vec<(&'static str, Draft)>;
type Drafted = Result<Draft, Vec<Diagnostic>>;

/// Runs made-up cases on some files.
pub struct Drafter<'a> {
    pub engine: &'a Engine,
    pub suite: &'a Arc<Suite>,
    /// The directory that the case would have.
    pub folder: &'a Path,
    pub fixture: &'a Fixture,
    /// The agent whose decisions are recorded.
    pub agent: Option<AgentKind>,
}

/// A case, and a note on each thing that it leaves out.
pub struct NewCase {
    pub document: Draft,

    pub notes: Vec<String>,
    /// The notes about what was not tested of one of the given files.
    pub file_notes: Vec<String>,
}

/// The entries or stages of a case so far.
#[derive(Default)]
struct Parts {
    drafted: Vec<Draft>,
    notes: Vec<String>,
    file_notes: Vec<String>,
    first_problems: Vec<Diagnostic>,
}

impl Parts {
    fn add_for_file(&mut self, path: &RelPath, gap: &str, part: Drafted) {
        match part {
            Ok(part) => self.drafted.push(part),
            Err(problems) => {
                let note =
                    |why: &Diagnostic| format!("{path} is copied, but {gap}: {}", why.message);
                self.file_notes.extend(problems.first().map(note));
                if self.first_problems.is_empty() {
                    self.first_problems = problems;
                }
            }
        }
    }

    fn note(&mut self, gap: &str, problems: &[Diagnostic]) {
        self.notes.extend(problems.first().map(|why| format!("{gap}: {}", why.message)));
    }
}

impl Drafter<'_> {
    pub fn check(&self, path: &RelPath, args: &[String]) -> Preview {
        let check = Draft::map([("args", Draft::words(args)), ("read_only", Draft::Flag(true))]);
        self.try_on_file(&[], path, ("check", check))
    }

    /// A case about `paths`.
    pub fn draft(
        &self,
        paths: &[RelPath],
        agents: &[AgentKind],
    ) -> Result<NewCase, Vec<Diagnostic>> {
        match &self.suite.profile {
            Some(profile) if profile.check.is_some() => self.draft_files(profile, paths),
            _ => Ok(self.with_agents(
                Self { agent: agents.first().copied(), ..*self }.draft_hooks(paths)?,
                agents,
            )),
        }
    }

    /// Names those of `agents` that have a hook for each stage, unless the suite names the same.
    fn with_agents(&self, mut case: NewCase, agents: &[AgentKind]) -> NewCase {
        let fires_all = |agent: &&AgentKind| {
            let tried = Self { agent: Some(**agent), ..*self }.try_case(case.document.clone());
            let mut seen = tried.result.results.iter().flat_map(|results| results.observed());
            seen.all(|(_, observed)| observed.seen.hook.as_ref().is_some_and(|hook| hook.fired > 0))
        };
        let (kept, left): (Vec<AgentKind>, Vec<_>) = agents.iter().partition(fires_all);
        case.notes.extend(left.iter().map(|agent| {
            format!("{agent} has no hook for some stages, so it needs a case of its own")
        }));
        if let Draft::Map(keys) = &mut case.document
            && !kept.is_empty()
            && self.suite.agents.of_suite.as_ref() != Some(&kept)
        {
            keys.insert(0, ("agents".into(), Draft::words(kept)));
        }
        case
    }

    fn draft_files(
        &self,
        profile: &Profile,
        paths: &[RelPath],
    ) -> Result<NewCase, Vec<Diagnostic>> {
        let mut parts = Parts::default();
        for path in paths {
            let entry = self.file_entry(profile, &parts.drafted, path);
            parts.add_for_file(path, "it is not checked", entry);
        }
        if !parts.drafted.is_empty() {
            return Ok(NewCase {
                document: case_of_files(parts.drafted),
                notes: parts.notes,
                file_notes: parts.file_notes,
            });
        }
        if parts.first_problems.is_empty() {
            let problem = Diagnostic::new("there is nothing to assert");
            return Err(vec![problem.help("name a file for the gate to look at")]);
        }
        Err(parts.first_problems)
    }

    /// Each try comes after the entries so far, since a fix of the whole project changes what is left.
    fn file_entry(&self, profile: &Profile, earlier: &[Draft], path: &RelPath) -> Drafted {
        let read_only = || Draft::map([("read_only", Draft::Flag(true))]);
        let checked = self.try_on_file(earlier, path, ("check", read_only()));
        let findings = checked.seen()?.findings.clone().unwrap_or_default();
        let tells_failing_apart =
            profile.check.as_ref().is_some_and(|check| check.report.tells_failing_apart());
        let mut keys = vec![
            ("path", Draft::text(path)),
            ("check", describe::check(checked.seen()?, &findings, tells_failing_apart)),
        ];
        if profile.fix.is_some()
            && let Ok(seen) =
                self.try_on_file(earlier, path, ("fix", Draft::Map(Vec::new()))).seen()
        {
            keys.push(("fix", describe::fix(path, seen)));
        }
        if profile.context.is_some()
            && let Ok(seen) = self.try_on_file(earlier, path, ("context", read_only())).seen()
            && let Some(context) = describe::context(&findings, seen)
        {
            keys.push(("context", context));
        }
        Ok(Draft::map(keys))
    }

    fn draft_hooks(&self, paths: &[RelPath]) -> Result<NewCase, Vec<Diagnostic>> {
        let (mut parts, mut ran) = (Parts::default(), Vec::new());
        for path in paths {
            for stage in self.edit_stages(&parts.drafted, path, &mut ran) {
                parts.add_for_file(path, "no edit of it is tested", stage);
            }
        }
        let registered = self.suite.plugin.iter().flat_map(|plugin| &plugin.hooks.handlers);
        let mut explained = Vec::new();
        for (event, keys) in events_without_a_file() {
            match self.hook_stage(&parts.drafted, event, keys, &mut ran) {
                Ok(stage) => parts.drafted.push(stage),
                Err(problems)
                    if !explained.contains(&event)
                        && registered.clone().any(|handler| handler.event == event) =>
                {
                    parts.note(&format!("no stage fires {event}"), &problems);
                    explained.push(event);
                }
                Err(_) => {}
            }
        }
        for handler in registered.filter(|one| {
            !ran.iter().any(|place| place.is_at(&one.node.span)) && !explained.contains(&one.event)
        }) {
            let matcher = handler
                .matcher
                .as_ref()
                .map(|matcher| matcher.span.text())
                .filter(|text| *text != "\"\"");
            let (event, place) = (handler.event, &handler.node.span);
            let which = matcher.map(|text| format!(" for {text}")).unwrap_or_default();
            parts.notes.push(format!(
                "no stage fires the {event} hook{which} at {place}: write one for it"
            ));
        }
        let skills = self.suite.plugin.iter().flat_map(|plugin| plugin.skills());
        for name in
            skills.filter(|skill| !skill.hooks().handlers.is_empty()).map(|skill| skill.name)
        {
            parts.notes.push(format!(
                "no stage fires the hooks of the skill `{name}`: write one with `skill: {name}`"
            ));
        }
        if parts.drafted.is_empty() {
            let problem = Diagnostic::new(
                "no hook answers an edit, a shell command, a prompt, a session's start or a stop",
            )
            .help("write the case yourself, with the `event` and `tool` that your hook matches");
            let problem = parts
                .notes
                .into_iter()
                .fold(problem, |problem, note| problem.note(Label::Because, note));
            return Err([vec![problem], parts.first_problems].concat());
        }
        Ok(NewCase {
            document: case_of(parts.drafted),
            notes: parts.notes,
            file_notes: parts.file_notes,
        })
    }

    /// The stages in which a hook answers an edit of `path`, or else one reason why none does.
    fn edit_stages(&self, earlier: &[Draft], path: &RelPath, ran: &mut Vec<Span>) -> Vec<Drafted> {
        let text = match self.fixture.read(path).and_then(|bytes| std::io::read_to_string(&*bytes))
        {
            Ok(text) => text,
            Err(error) => {
                return vec![Err(vec![Diagnostic::new(format!(
                    "cannot read it as text: {error}"
                ))])];
            }
        };
        let edit = Draft::map([("path", Draft::text(path)), ("content", Draft::Passage(text))]);
        let [before, after] = [Event::PreToolUse, Event::PostToolUse]
            .map(|event| self.hook_stage(earlier, event, vec![("edit", edit.clone())], ran));
        match (&before, &after) {
            (Ok(_), Ok(_)) => vec![before, after],
            (Ok(_), Err(_)) => vec![before],
            (Err(_), _) => vec![after],
        }
    }

    /// Adds the places of the hooks that it fires to `ran`.
    fn hook_stage(
        &self,
        earlier: &[Draft],
        event: Event,
        mut keys: Keys,
        ran: &mut Vec<Span>,
    ) -> Drafted {
        let stage = |keys: Keys| Draft::map([("hook", Draft::map(keys))]);
        keys.insert(0, ("event", Draft::text(event)));
        let tried = self.try_case(case_of([earlier, &[stage(keys.clone())]].concat()));
        let outcome = tried.seen()?.hook.clone().unwrap_or_default();
        if outcome.fired == 0 {
            return Err(vec![Diagnostic::new(outcome.passed_over.join("; "))]);
        }
        keys.extend(describe::decision(event, &outcome));
        ran.extend(outcome.ran);
        Ok(stage(keys))
    }

    fn try_on_file(&self, earlier: &[Draft], path: &RelPath, block: (&str, Draft)) -> Preview {
        let entry = Draft::map([("path", Draft::text(path)), block]);
        self.try_case(case_of_files([earlier, &[entry]].concat()))
    }

    fn try_case(&self, document: Draft) -> Preview {
        let source = InMemory {
            folder: self.folder.to_owned(),
            document,
            fixture: self.fixture.clone(),
            native: None,
        };
        let entry = FoundCase { agent: self.agent, ..FoundCase::single(self.suite, source) };
        let result = self.engine.run(&entry, Reruns::default());
        Preview { entry, result }
    }
}

/// Each with the further keys of its hook block.
fn events_without_a_file() -> [(Event, Keys); 7] {
    let input = Draft::map([("command", Draft::text("ls"))]).inline();
    [
        (Event::SessionStart, vec![]),
        (Event::UserPromptSubmit, vec![("prompt", Draft::text("Hello."))]),
        (Event::PreToolUse, vec![("tool", Draft::text("Bash")), ("input", input)]),
        (Event::Stop, vec![]),
        // A Stop hook that blocks here too would keep the agent going for ever.
        (
            Event::Stop,
            vec![("payload", Draft::map([("stop_hook_active", Draft::Flag(true))]).inline())],
        ),
        (Event::PRE_COMPACT, vec![]),
        (Event::SESSION_END, vec![]),
    ]
}

fn case_of(stages: Vec<Draft>) -> Draft {
    Draft::map([("stages", Draft::List(stages))])
}

fn case_of_files(files: Vec<Draft>) -> Draft {
    case_of(vec![Draft::map([("files", Draft::List(files))])])
}
