//! A sweep's findings, for the terminal, a pull request and a browser.

use askama::Template;

use crate::base::diagnostic::clip;
use crate::checks::Status;
use crate::report::markdown::{escape, fenced};
use crate::report::style;
use crate::report::style::{BOLD, DIM, line};

pub trait Document {
    fn details(&self) -> Vec<Part>;

    /// They come last in a terminal, and first on a page.
    fn totals(&self) -> Vec<Part>;
}

/// A report is a list of these, so that all forms say the same.
pub enum Part {
    Fault(String),
    Heading(String),
    Text(String),
    Item(String),
    Code(String),
    Diff(String),
}

pub fn terminal(document: &dyn Document) -> String {
    let red = style::of(Status::Fail);
    let render = |part| match part {
        Part::Fault(text) => format!("\n{red}{}{red:#}\n", line(&text)),
        Part::Heading(text) => format!("\n{BOLD}{}{BOLD:#}\n", line(&text)),
        Part::Text(text) => format!("  {}\n", line(&text)),
        Part::Item(text) => format!("    {DIM}{}{DIM:#}\n", line(&clip(&text, 300))),
        Part::Code(text) => style::quote_block(&text) + "\n",
        Part::Diff(text) => style::diff_block(&text) + "\n",
    };
    let parts = document.details().into_iter().chain(document.totals());
    parts.map(render).collect::<String>().trim_start_matches('\n').to_owned()
}

pub fn markdown(document: &dyn Document) -> String {
    let render = |part| match part {
        Part::Fault(text) | Part::Heading(text) => format!("\n### {}\n", escape(&text)),
        Part::Text(text) => format!("\n{}\n\n", escape(&text)),
        Part::Item(text) => format!("- {}\n", escape(&text)),
        Part::Code(text) | Part::Diff(text) => fenced(&style::inert(text.trim_end())),
    };
    let parts = document.totals().into_iter().chain(document.details());
    format!("## Sweep\n{}", parts.map(render).collect::<String>().replace("\n\n\n", "\n\n"))
}

#[derive(Template)]
#[template(path = "sweep.html")]
struct Page {
    parts: Vec<Part>,
}

/// One page without a script.
pub fn html(document: &dyn Document) -> String {
    let mut parts = Vec::from_iter(document.totals().into_iter().chain(document.details()));
    for part in &mut parts {
        let (Part::Fault(text)
        | Part::Heading(text)
        | Part::Text(text)
        | Part::Item(text)
        | Part::Code(text)
        | Part::Diff(text)) = part;
        *text = style::inert(text).to_string();
    }
    // Rendering into a string cannot fail.
    Page { parts }.render().unwrap_or_default()
}
