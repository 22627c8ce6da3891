//! The YAML at the top of a Markdown file, read as leniently as Claude Code reads it.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::base::yaml;
use crate::base::yaml::Node;

#[derive(Debug)]
pub enum Frontmatter {
    Missing,
    /// Claude Code makes something of it, but perhaps not what is meant.
    Broken(Vec<Diagnostic>),
    /// Claude Code cannot read it either, and drops every field.
    Dropped(Vec<Diagnostic>),
    Parsed(Node),
}

impl Frontmatter {
    pub fn of(source: &Arc<Source>) -> Self {
        let text = source.text();
        let is_fence = |line: &str| line.trim_end() == "---";
        let mut lines = text.split_inclusive('\n');
        let Some(opening) = lines.next().filter(|line| is_fence(line)) else {
            return Self::Missing;
        };
        let end =
            opening.len() + lines.take_while(|line| !is_fence(line)).map(str::len).sum::<usize>();
        if end == text.len() {
            return Self::Broken(vec![
                Diagnostic::at(&source.span(0..3), "the frontmatter is never closed")
                    .help("end it with a line of `---`"),
            ]);
        }
        let parse = |text: String| {
            let mut problems = Diagnostics::default();
            let node = yaml::parse(&Source::new(source.path(), text), &mut problems);
            problems.finish(node)
        };
        match parse(text[..end].to_owned()).or_else(|problems| {
            parse(with_values_quoted(&text[..end], false)).map_err(|_| problems)
        }) {
            Ok(node) if node.entries().is_some() => Self::Parsed(node),
            Ok(node) => Self::Broken(vec![
                Diagnostic::at(&node.span, "the frontmatter is not a map")
                    .help("write lines of `key: value`"),
            ]),
            Err(problems) => {
                let at_its_most_lenient =
                    with_values_quoted(&text[..end].replace('\t', "  "), true);
                if yaml::is_well_formed(&at_its_most_lenient) {
                    Self::Broken(problems)
                } else {
                    Self::Dropped(problems)
                }
            }
        }
    }
}

/// Claude Code reads `description: Use when: asked` as the sentence that it is, although YAML
/// does not. Quoting each value that YAML refuses on its own has the same effect.
fn with_values_quoted(frontmatter: &str, even_unclosed: bool) -> String {
    let requote = |line: &str| {
        let (key, value) = line
            .split_once(": ")
            .filter(|(key, _)| key.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c)))?;
        let is_unclosed = [('[', ']'), ('{', '}')]
            .iter()
            .any(|&(open, close)| value.starts_with(open) && !value.contains(close));
        let is_yaml = yaml::parse(&Source::new("", line), &mut Diagnostics::default()).is_some();
        (!is_yaml && (even_unclosed || !is_unclosed) && !value.starts_with(['"', '\'']))
            .then(|| format!("{key}: {}", yaml::flow_scalar(value.trim())))
    };
    frontmatter
        .lines()
        .map(|line| requote(line).unwrap_or_else(|| line.to_owned()) + "\n")
        .collect()
}
