//! Colours, and making other people's text safe for a terminal or a CI log.

use anstyle::{AnsiColor, Style};

use crate::diagnostic::printable;
use crate::outcome::Status;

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

/// `text` on one line. It cannot move the cursor, or pass for a command to a CI runner.
pub fn line(text: &str) -> String {
    let text = inert(&text.replace('\n', " "));
    if text.trim_start().starts_with("::") { format!("\\{}", text.trim_start()) } else { text }
}

/// `text` behind a gutter, which also keeps a line from passing for a command to a CI runner.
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
        format!("   {DIM}│{DIM:#} {style}{}{style:#}\n", inert(line))
    };
    diff.split_terminator('\n').map(paint).collect()
}

/// GitHub's runner obeys its older `##[command]` form anywhere in a line.
pub fn inert(text: &str) -> String {
    printable(text).replace("##[", "##\\[")
}

/// `text` without our colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
