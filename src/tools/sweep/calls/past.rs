//! Reads tool calls from Claude Code's transcripts, or commands from a text file. Nothing is kept
//! of a call but a hash, by which a repeat is known.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;
use serde_json::{Map, Value, json};
use walkdir::WalkDir;

use crate::agents::claude_code::{TranscriptLine, read_transcript_line};
use crate::agents::hooks::ToolRequest;
use crate::base::diagnostic::Diagnostic;
use crate::workspace::RelPath;

const LONGEST_LINE: u64 = 64 << 20;

#[derive(Clone)]
pub struct PastCall {
    /// With placeholders for the project and for HOME.
    pub call: ToolRequest,
    /// The folder of the project in which it was made.
    pub cwd: RelPath,
    /// What else its hooks were told, where that is not the usual.
    pub payload: Map<String, Value>,
}

/// What the lines of a transcript have said so far.
#[derive(Default)]
struct Session {
    /// The first folder that was named.
    project: Option<PathBuf>,
    payload: Map<String, Value>,
}

/// What was read, and what was passed over.
#[derive(Default, Serialize)]
pub struct Tally {
    pub files: usize,
    /// Calls that were the same as an earlier one.
    pub repeats: usize,
    /// Lines of a type that gateproof does not know.
    pub unknown_lines: usize,
    /// Lines that are not JSON, such as a last one that is cut off, or that are past 64 MiB.
    pub broken_lines: usize,
}

pub struct Reader {
    home: Option<PathBuf>,
    hasher: RandomState,
    seen: HashSet<u64>,
    pub tally: Tally,
}

/// The files that are named, and the transcripts in the folders that are.
pub fn files_under(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry =
            entry.map_err(|error| Diagnostic::new(format!("cannot read the calls: {error}")))?;
        if entry.path().is_file() && (entry.depth() == 0 || is_transcript(entry.path())) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"))
}

impl Reader {
    pub fn new(home: Option<PathBuf>) -> Self {
        Self { home, hasher: RandomState::new(), seen: HashSet::new(), tally: Tally::default() }
    }

    /// Gives each call of `path` that is new to `take`, for as long as that says to go on.
    pub fn read(&mut self, path: &Path, mut take: impl FnMut(PastCall) -> bool) -> io::Result<()> {
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?);
        let (mut file, mut line, mut session) =
            (BufReader::new(decoded), Vec::new(), Session::default());
        // A transcript under another name must not be taken for commands.
        let holds_json = is_transcript(path) || file.fill_buf()?.starts_with(b"{\"");
        self.tally.files += 1;
        while file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
            let calls = if line.len() as u64 == LONGEST_LINE {
                self.tally.broken_lines += 1;
                file.skip_until(b'\n').map(|_| Vec::new())?
            } else {
                match String::from_utf8_lossy(&line).trim() {
                    "" => Vec::new(),
                    text if holds_json => self.calls_in(text, &mut session),
                    comment if comment.starts_with('#') => Vec::new(),
                    command => vec![PastCall {
                        call: ToolRequest::new("Bash", json!({"command": command})),
                        cwd: RelPath::default(),
                        payload: Map::new(),
                    }],
                }
            };
            line.clear();
            if !calls.into_iter().filter(|past| self.is_new(past)).all(&mut take) {
                break;
            }
        }
        Ok(())
    }

    fn calls_in(
        &mut self,
        line: &str,
        Session { project, payload }: &mut Session,
    ) -> Vec<PastCall> {
        let (cwd, calls) = match read_transcript_line(line) {
            TranscriptLine::Known { cwd, payload: news, calls } => {
                payload.remove("agent_id");
                payload.extend(news);
                payload.retain(|_, value| value != "default");
                (cwd, calls)
            }
            TranscriptLine::Unknown => {
                self.tally.unknown_lines += 1;
                return Vec::new();
            }
            TranscriptLine::Broken => {
                self.tally.broken_lines += 1;
                return Vec::new();
            }
        };
        *project = project.take().or(cwd.clone());
        let inside = cwd.as_ref().zip(project.as_ref()).and_then(|(cwd, project)| {
            RelPath::parse(cwd.strip_prefix(project).ok()?.to_str()?).ok()
        });
        let places = [(project.as_deref(), "<WORKSPACE>"), (self.home.as_deref(), "<HOME>")];
        let past = |mut call: ToolRequest| {
            for (folder, placeholder) in places {
                if let Some(folder) =
                    folder.filter(|folder| folder.parent().is_some()).and_then(Path::to_str)
                {
                    replace_folder(&mut call.input, folder, placeholder);
                }
            }
            PastCall { call, cwd: inside.clone().unwrap_or_default(), payload: payload.clone() }
        };
        calls.into_iter().map(past).collect()
    }

    /// The words in which the model describes a command do not make it another.
    fn is_new(&mut self, PastCall { call, cwd, .. }: &PastCall) -> bool {
        let keys = call.input.as_object().into_iter().flatten();
        let mut keys =
            Vec::from_iter(keys.filter(|(key, _)| call.tool != "Bash" || *key != "description"));
        keys.sort_by_key(|(key, _)| *key);
        let is_new = self.seen.insert(self.hasher.hash_one((&call.tool, keys, cwd.as_path())));
        self.tally.repeats += usize::from(!is_new);
        is_new
    }
}

fn replace_folder(value: &mut Value, folder: &str, placeholder: &str) {
    match value {
        Value::String(text) if text.contains(folder) => {
            let is_of_a_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            let (mut replaced, mut copied) = (String::new(), 0);
            for (at, _) in text.match_indices(folder) {
                if !text[..at].ends_with(is_of_a_name)
                    && !text[at + folder.len()..].starts_with(is_of_a_name)
                {
                    replaced.extend([&text[copied..at], placeholder]);
                    copied = at + folder.len();
                }
            }
            *text = replaced + &text[copied..];
        }
        Value::Array(items) => {
            for item in items {
                replace_folder(item, folder, placeholder);
            }
        }
        Value::Object(entries) => {
            for item in entries.values_mut() {
                replace_folder(item, folder, placeholder);
            }
        }
        _ => {}
    }
}
