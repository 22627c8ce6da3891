//! One self-contained page. It holds the report as data, from which its script draws what is in view.

mod data;
mod details;
mod texts;

use askama::Template;

use super::data::Report;
use super::grid::Grid;
use super::matrix::summary;
use super::plain;
use crate::base::diagnostic::printable;

/// Each imports only from those before it.
const MODULES: [&str; 8] = [
    include_str!("script/elements.mjs"),
    include_str!("script/report.mjs"),
    include_str!("script/address.mjs"),
    include_str!("script/filter.mjs"),
    include_str!("script/panel.mjs"),
    include_str!("script/matrix.mjs"),
    include_str!("script/tabs.mjs"),
    include_str!("script/main.mjs"),
];

#[derive(Template)]
#[template(path = "page/page.html")]
struct Page {
    title: String,
    summary: String,
    style: &'static str,
    script: String,
    data: String,
}

pub fn html(report: &Report) -> String {
    let grid = Grid::of(report);
    let data = serde_json::to_string(&data::of(&grid)).unwrap_or_default();
    let page = Page {
        title: printable(&grid.title()).into_owned(),
        summary: plain(&summary(report)),
        style: include_str!("page.css"),
        script: script(),
        // Inside a script, only a `<` can end it or begin a comment.
        data: super::style::inert_json(data.replace('<', "\\u003c")),
    };
    // Rendering into a string cannot fail.
    page.render().unwrap_or_default()
}

/// A page that stands alone cannot import, so the modules become one.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
