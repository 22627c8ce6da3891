//! Looks through what a command printed for the signs that it died.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use regex::bytes::Captures;
use serde_json::Value;
use walkdir::WalkDir;

use crate::agents::HookRun;
use crate::base::diagnostic::quoted;
use crate::base::yaml::decode_lossy;
use crate::gate::profile::Exits;
use crate::gate::spec::crashes::Meaning;
use crate::gate::{Crash, Oddity, Sign, Signs, signs};
use crate::workspace::{Ending, Fixture, Layout, Ran, RelPath, Stdin, Stream};

/// A larger file of the project is not searched for text that a gate may have quoted.
const LARGEST_QUOTED: u64 = 16 << 20;

pub enum Symptom {
    Crash(Crash),
    Odd(Oddity),
}

/// What is known of the commands of one block.
pub struct Examiner<'a> {
    pub signs: &'a Signs,
    pub layout: &'a Layout,
    /// The path that the gate was asked about.
    pub subject: Option<&'a RelPath>,
    /// Whether the gate may run the project's own programs and pass on how they died, as a hook
    /// does that runs the tests.
    pub runs_the_project: bool,
    /// Files of the project that belong to the gate, wherever they are.
    pub gates_files: Option<&'a Fixture>,
    /// The profile's meanings for the exit codes. A code that means findings is no sign.
    pub exits: Option<&'a Exits>,
}

/// One command's end, whoever ran it.
pub struct Ended<'a> {
    pub exit: Option<u8>,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// What it was given on stdin.
    pub input: Option<&'a str>,
    /// Its program and arguments.
    pub command: String,
}

impl<'a> From<&'a Ran> for Ended<'a> {
    fn from(Ran { launch, output }: &'a Ran) -> Self {
        Self {
            exit: if let Ending::Exited(code) = output.ending { Some(code) } else { None },
            stdout: &output.stdout,
            stderr: &output.stderr,
            input: launch.stdin.as_ref().and_then(Stdin::sent),
            command: format!("{} {}", launch.program.display(), launch.args.join(" ")),
        }
    }
}

impl<'a> From<&'a HookRun> for Ended<'a> {
    fn from(run: &'a HookRun) -> Self {
        let (stdout, stderr) = (run.stdout.as_bytes(), run.stderr.as_bytes());
        Self { exit: run.exit, stdout, stderr, input: None, command: run.name.clone() }
    }
}

impl<'a> Examiner<'a> {
    /// For a command that is about no one file, and runs nothing of the project.
    pub fn new(signs: &'a Signs, layout: &'a Layout) -> Self {
        Self {
            signs,
            layout,
            subject: None,
            runs_the_project: false,
            gates_files: None,
            exits: None,
        }
    }

    /// The gravest thing that the command shows.
    pub fn examine(&self, ended: &Ended<'_>) -> Option<Symptom> {
        let mut oddity = None;
        for (stream, bytes) in [(Stream::Stderr, ended.stderr), (Stream::Stdout, ended.stdout)] {
            let Some((sign, line)) = self.first_sign(ended, stream, bytes) else { continue };
            let shown = quoted(line.as_deref().unwrap_or_default());
            oddity = oddity.or(Some(match sign.meaning {
                Meaning::Missing => Oddity::SaysMissing(shown),
                Meaning::Misused => Oddity::SaysMisused(shown),
                Meaning::Failed => Oddity::SaysFailed(shown),
                // Stdout is where a sound gate shows other people's text.
                _ if stream == Stream::Stdout && ended.exit == Some(0) => {
                    Oddity::QuietCrash { called: sign.called.clone(), line: shown }
                }
                Meaning::Crashed | Meaning::Unstarted => {
                    let (name, called) = (sign.name.clone(), sign.called.clone());
                    let is_unstarted = sign.meaning == Meaning::Unstarted;
                    return Some(Symptom::Crash(Crash { sign: name, called, line, is_unstarted }));
                }
            }));
        }
        oddity.or_else(|| self.in_a_script(ended)).map(Symptom::Odd)
    }

    /// A stack that starts in the project may be the user's tests, which the hook ran, or the hook's own script.
    fn in_a_script(&self, ended: &Ended<'_>) -> Option<Oddity> {
        if !self.runs_the_project || ended.stderr.is_empty() {
            return None;
        }
        let stacks = self
            .signs
            .iter()
            .filter_map(|sign| Some((sign, sign.regex()?.captures(ended.stderr)?)));
        let (sign, file) = stacks
            .filter_map(|(sign, found)| {
                Some((sign, self.project_file(found.name("frame")?.as_bytes())?))
            })
            .next()?;
        (self.subject != Some(&file))
            .then(|| Oddity::StackInProject { called: sign.called.clone(), file })
    }

    fn project_file(&self, name: &[u8]) -> Option<RelPath> {
        let name = str::from_utf8(name)
            .ok()?
            .trim_start_matches("file://")
            .trim_start_matches("<WORKSPACE>/");
        RelPath::parse(name).ok().filter(|path| path.under(self.layout.project()).is_file())
    }

    fn first_sign(
        &self,
        ended: &Ended<'_>,
        stream: Stream,
        bytes: &[u8],
    ) -> Option<(&Sign, Option<String>)> {
        let means_findings = |code| self.exits.is_some_and(|exits| exits.means_findings(code));
        let pattern_of = signs::search(bytes);
        // The texts that a sign has passed over as the project's own are not tried again.
        let mut excused: Vec<Range<usize>> = Vec::new();
        for sign in self.signs.iter().filter(|sign| sign.exit.is_none() || sign.exit == ended.exit)
        {
            if !sign.has_pattern() && !ended.exit.is_some_and(means_findings) {
                return Some((sign, None));
            }
            let is_looked_for = match sign.meaning {
                Meaning::Crashed | Meaning::Unstarted => true,
                Meaning::Missing => stream == Stream::Stderr,
                Meaning::Misused | Meaning::Failed => {
                    stream == Stream::Stderr && self.runs_the_project
                }
            };
            let Some(regex) = is_looked_for.then(|| pattern_of(sign)).flatten() else {
                continue;
            };
            let quotable = Quotable::gather(self, ended);
            let earlier = std::mem::take(&mut excused);
            for found in regex.captures_iter(bytes) {
                let range = found.get_match().range();
                let text = String::from_utf8_lossy(&bytes[range.clone()]);
                let is_known =
                    earlier.iter().any(|known| known.start < range.end && range.start < known.end);
                if !is_known && !quotable.has(&text) && !self.is_about_the_project(&found, ended) {
                    return Some((sign, text.lines().next().map(|line| line.trim().to_owned())));
                }
                excused.push(range);
            }
            excused.extend(earlier);
        }
        None
    }

    fn is_about_the_project(&self, found: &Captures<'_>, ended: &Ended<'_>) -> bool {
        let named = found.name("source").or(found.name("frame").filter(|_| self.runs_the_project));
        let Some(path) = named.and_then(|name| self.project_file(name.as_bytes())) else {
            return false;
        };
        let is_the_gate = self.gates_files.is_some_and(|files| files.has(&path))
            || is_hidden(path.as_path())
            || ended.command.contains(&*path.split().1.to_string_lossy());
        self.subject == Some(&path) || !is_the_gate
    }
}

/// Hidden folders hold a project's hooks, which are the gate and no fixture.
fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// The texts that a gate was given, and may repeat.
struct Quotable {
    /// The file that it was asked about, and the strings of its input.
    given: String,
    /// The project's other files. The gate's own script may be among them, so only whole lines count.
    lines: HashSet<String>,
}

impl Quotable {
    fn gather(examiner: &Examiner<'_>, ended: &Ended<'_>) -> Self {
        let (mut given, mut lines) = (String::new(), HashSet::new());
        if let Some(input) = ended.input.and_then(|input| serde_json::from_str(input).ok()) {
            add_strings(&input, &mut given);
        }
        let project = examiner.layout.project();
        let subject = examiner.subject.map(|path| path.under(project));
        let entries = WalkDir::new(project)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
            .flatten();
        for entry in entries.filter(|entry| {
            entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_QUOTED)
        }) {
            let bytes = std::fs::read(entry.path()).unwrap_or_default();
            if subject.as_deref() == Some(entry.path()) {
                given += &decode_lossy(&bytes);
            } else {
                lines.extend(decode_lossy(&bytes).lines().map(|line| line.trim().to_owned()));
            }
        }
        Self { given, lines }
    }

    fn has(&self, text: &str) -> bool {
        text.lines()
            .map(str::trim)
            .all(|line| self.lines.contains(line) || self.given.contains(line))
    }
}

fn add_strings(value: &Value, to: &mut String) {
    match value {
        Value::String(text) => to.extend([text.as_str(), "\n"]),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, to)),
        Value::Object(fields) => fields.values().for_each(|field| add_strings(field, to)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
