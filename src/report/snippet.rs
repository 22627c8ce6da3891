//! A problem laid out like a compiler's.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::style;
use super::style::{BOLD, inert, line};
use crate::base::diagnostic::{Diagnostic, Excerpt, Note};

pub fn diagnostics<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    all.into_iter()
        .map(|one| render(Level::ERROR, &one.message, one.at.as_deref(), None, &one.notes) + "\n")
        .collect()
}

pub fn warnings<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    all.into_iter()
        .map(|one| render(Level::WARNING, &one.message, one.at.as_deref(), None, &one.notes) + "\n")
        .collect()
}

/// A title, the marked line with its `label`, and the notes.
pub fn render(
    level: Level<'_>,
    title: &str,
    at: Option<&Excerpt>,
    label: Option<&str>,
    notes: &[Note],
) -> String {
    let group = Group::with_title(level.primary_title(line(title)));
    let mut text = match at {
        Some(at) => {
            // Spelling control characters out moves the columns, so the parts are measured after it.
            let part =
                |skip, take| inert(&at.text.chars().skip(skip).take(take).collect::<String>());
            let start = at.column.saturating_sub(1);
            let (before, marked) = (part(0, start), part(start, at.width));
            let mark = AnnotationKind::Primary
                .span(before.len()..before.len() + marked.len())
                .label(label.map(line));
            let source =
                [before, marked, part(start.saturating_add(at.width), usize::MAX)].concat() + "\n";
            let snippet = Snippet::source(source)
                .line_start(at.line.min(u32::MAX as usize))
                .path(line(&at.file))
                .annotation(mark);
            Renderer::styled().render(&[group.element(snippet)])
        }
        None => {
            Renderer::styled().render(&[group])
                + &label.map(|label| format!("\n   = {}", line(label))).unwrap_or_default()
        }
    };
    text.push('\n');
    text + &notes.iter().map(note).collect::<String>()
}

/// One `= label: text` line. A text of several lines is quoted below its label.
pub fn note(Note { label, text }: &Note) -> String {
    match label.map(|label| label.to_string()) {
        Some(label) if text.contains('\n') => {
            format!("   = {BOLD}{label}{BOLD:#}:\n{}", style::quote_block(text))
        }
        Some(label) => format!("   = {BOLD}{label}{BOLD:#}: {}\n", inert(text)),
        None => format!("   = {}\n", line(text)),
    }
}

/// A note that is a shell command, which must stay that command when it is copied.
pub fn to_paste(label: &str, command: &str) -> String {
    format!("   = {BOLD}{label}{BOLD:#}: {}\n", style::pasteable(command))
}
