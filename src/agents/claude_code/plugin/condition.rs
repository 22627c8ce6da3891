//! A handler's `if`: one permission rule.

use std::path::Path;

use globset::GlobBuilder;
use serde_json::Value;

use super::subcommands::{Parts, parts};

/// The tools whose rules are about a file's path.
const FILE_TOOLS: [&str; 4] = ["Write", "Edit", "Read", "NotebookEdit"];

/// A tool call, as far as a rule can see it.
#[derive(Clone, Copy)]
pub struct RuledCall<'a> {
    pub tool: &'a str,
    pub input: &'a Value,
    pub project: &'a Path,
    pub home: &'a Path,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Always,
    Tool(String),
    Command(String),
    File {
        tool: String,
        pattern: String,
    },
    /// A rule for a tool whose way of matching has not been observed.
    Unknown {
        tool: String,
    },
    /// It can never hold, for this reason.
    Never(&'static str),
}

impl Condition {
    pub fn parse(text: &str) -> Self {
        let (tool, rest) =
            text.split_once('(').map_or((text, None), |(tool, rest)| (tool, Some(rest)));
        let is_name =
            !tool.is_empty() && tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let joins_rules =
            ["|", " |", ",", " &&"].iter().any(|joint| text.contains(&format!("){joint}")))
                && text.matches('(').count() > 1;
        match rest.map(|rest| rest.strip_suffix(')')) {
            _ if text.is_empty() => Self::Always,
            _ if tool.starts_with("mcp__") && rest.is_none() => Self::Tool(tool.to_owned()),
            _ if !is_name || joins_rules => Self::Never(
                "`if` takes one rule, such as `Bash(git *)`; register a handler for each",
            ),
            _ if !tool.starts_with(|c: char| c.is_ascii_uppercase())
                && !tool.starts_with("mcp__") =>
            {
                Self::Never("tool names are case-sensitive")
            }
            Some(None) => Self::Never("its `(` is not closed"),
            None | Some(Some("" | "*")) => Self::Tool(tool.to_owned()),
            Some(Some(pattern)) if tool == "Bash" => Self::Command(pattern.to_owned()),
            Some(Some(pattern))
                if FILE_TOOLS.contains(&tool) && pattern.contains('{') && pattern.contains(',') =>
            {
                Self::Never("`{a,b}` is not expanded; register a handler for each pattern")
            }
            Some(Some(pattern)) if FILE_TOOLS.contains(&tool) => {
                Self::File { tool: tool.to_owned(), pattern: pattern.to_owned() }
            }
            Some(Some(_)) if matches!(tool, "Skill" | "Agent" | "Task") => {
                Self::Never("this tool's rules take no argument in `if`")
            }
            Some(Some(_)) => Self::Unknown { tool: tool.to_owned() },
        }
    }

    /// The tool that the rule is about.
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Tool(tool) | Self::File { tool, .. } | Self::Unknown { tool } => Some(tool),
            Self::Command(_) => Some("Bash"),
            Self::Always | Self::Never(_) => None,
        }
    }

    /// Whether the handler runs for `call`, or `None` if that cannot be known here.
    pub fn holds(&self, call: Option<RuledCall<'_>>) -> Option<bool> {
        let Some(call) =
            call.filter(|call| self.tool().is_some_and(|tool| names_tool(tool, call.tool)))
        else {
            return Some(matches!(self, Self::Always));
        };
        let text = |key: &str| call.input[key].as_str();
        match self {
            Self::Command(pattern) => parts(text("command").unwrap_or_default())
                .ok()
                .map(|parts| command_matches(pattern, &parts)),
            Self::File { pattern, .. } => Some(
                text("file_path")
                    .or(text("notebook_path"))
                    .is_some_and(|path| file_matches(pattern, Path::new(path), call)),
            ),
            Self::Unknown { .. } => None,
            _ => Some(true),
        }
    }
}

/// A rule names a tool by its name, or all the tools of an MCP server by the server's.
fn names_tool(rule: &str, tool: &str) -> bool {
    let of_server = rule.starts_with("mcp__")
        && tool
            .strip_prefix(rule.trim_end_matches("__*"))
            .is_some_and(|rest| rest.starts_with("__"));
    rule == tool || of_server || (rule, tool) == ("Task", "Agent")
}

fn command_matches(pattern: &str, parts: &Parts) -> bool {
    let Parts::Simple { commands, is_uncertain } = parts else { return true };
    // Where it cannot know a word, Claude Code trusts only a rule that asks for a program alone.
    let asks_for_program = with_plain_ending(pattern)
        .strip_suffix('*')
        .is_some_and(|start| !start.trim_end().contains([' ', '*']));
    (*is_uncertain && !asks_for_program)
        || commands.iter().any(|command| command_fits(pattern, command))
}

pub(super) fn command_fits(pattern: &str, command: &str) -> bool {
    let pattern = with_plain_ending(pattern);
    wildcard_matches(&pattern, command)
        || pattern.strip_suffix(" *").is_some_and(|bare| wildcard_matches(bare, command))
}

/// `git:*` is the older way to write `git *`.
fn with_plain_ending(pattern: &str) -> String {
    pattern.strip_suffix(":*").map_or_else(|| pattern.to_owned(), |prefix| format!("{prefix} *"))
}

pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let parts: Vec<_> = pattern.split('*').map(regex::escape).collect();
    regex::Regex::new(&format!("(?s)^{}$", parts.join(".*")))
        .is_ok_and(|regex| regex.is_match(text))
}

/// Patterns follow `.gitignore`, and ignore case.
fn file_matches(pattern: &str, file: &Path, call: RuledCall<'_>) -> bool {
    let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
    let anchors = [("//", Path::new("/")), ("~/", call.home), ("/", call.project)];
    let anchored = anchors
        .into_iter()
        .find_map(|(prefix, root)| Some((root, pattern.strip_prefix(prefix)?.to_owned())));
    let (root, glob) = anchored.unwrap_or_else(|| {
        let at_any_depth = !pattern.trim_end_matches('/').contains('/');
        (call.project, if at_any_depth { format!("**/{pattern}") } else { pattern.to_owned() })
    });
    let glob = GlobBuilder::new(glob.trim_end_matches('/'))
        .literal_separator(true)
        .case_insensitive(true)
        .build();
    match (glob, file.strip_prefix(root)) {
        (Ok(glob), Ok(relative)) => {
            relative.ancestors().any(|path| glob.compile_matcher().is_match(path))
        }
        _ => false,
    }
}
