//! Colours, and making other people's text safe for a terminal or a CI log.

use std::borrow::Cow;
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use regex::{Regex, regex};

use crate::base::diagnostic::printable;
use crate::checks::Status;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn of(status: Status) -> Style {
    match status {
        Status::NotCovered => DIM,
        Status::Pass => AnsiColor::Green.on_default(),
        Status::ExpectedFail => AnsiColor::Yellow.on_default(),
        Status::UnexpectedPass => AnsiColor::Magenta.on_default().bold(),
        Status::Fail | Status::Error => AnsiColor::Red.on_default().bold(),
    }
}

/// `text` on one line. It cannot move the cursor, or pass for a command to a CI engine.
pub fn line(text: &str) -> String {
    let text = inert(&text.replace('\n', " "));
    if text.trim_start().starts_with("::") { format!("\\{}", text.trim_start()) } else { text }
}

/// `text` behind a gutter, which also keeps a line from passing for a command to a CI engine.
pub fn quote_block(text: &str) -> String {
    text.split_terminator('\n').map(|line| format!("   {DIM}│{DIM:#} {}\n", inert(line))).collect()
}

pub fn diff_block(diff: &str) -> String {
    let paint = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => BOLD,
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("   {DIM}│{DIM:#} {style}{}{style:#}\n", with_visible_end(&inert(line)))
    };
    diff.split_terminator('\n').map(paint).collect()
}

/// GitHub Actions, Azure Pipelines and TeamCity obey these anywhere in a line.
static CI_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"##(?i)(?<engine>vso|teamcity|)\[").expect("the pattern is valid")
});

pub fn inert(text: &str) -> String {
    CI_COMMAND.replace_all(&printable(text), r"##${engine}\[").into_owned()
}

/// JSON of the same value, in which no engine finds a command.
pub fn inert_json(json: String) -> String {
    match CI_COMMAND.replace_all(&json, r"#\u0023${engine}[") {
        Cow::Borrowed(_) => json,
        Cow::Owned(escaped) => escaped,
    }
}

/// A shell line that does what `command` does, and that no terminal or engine acts on. Whatever
/// needs a disguise is inside single quotes.
pub fn pasteable(command: &str) -> String {
    let line_start = regex!(r"\n(?<blank>\s*)::");
    let spelt = |c: char| {
        let text = c.to_string();
        if printable(&text) == text {
            return text;
        }
        format!(
            "'\"$(printf '{}')\"'",
            String::from_iter(text.bytes().map(|byte| format!("\\{byte:03o}")))
        )
    };
    let text = String::from_iter(command.chars().map(spelt));
    line_start
        .replace_all(&CI_COMMAND.replace_all(&text, "#''#${engine}["), "\n${blank}''::")
        .into_owned()
}

/// A changed line of a diff, with a sign for each blank at its end.
pub fn with_visible_end(line: &str) -> String {
    let is_changed = line.starts_with(['+', '-']);
    let (text, blanks) = line.split_at(if is_changed { line.trim_end().len() } else { line.len() });
    text.to_owned()
        + &String::from_iter(blanks.chars().map(|blank| if blank == '\t' { '→' } else { '·' }))
}

/// `text` without our colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
