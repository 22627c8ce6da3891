//! One self-contained page. It holds the report as data, from which its script draws what is in view.

mod data;

use askama::Template;

use super::data::Report;
use super::grid::Grid;
use super::matrix::summary;
use super::plain;
use crate::base::diagnostic::printable;

#[derive(Template)]
#[template(path = "page/page.html")]
struct Page {
    title: String,
    summary: String,
    style: &'static str,
    script: &'static str,
    data: String,
}

pub fn html(report: &Report) -> String {
    let grid = Grid::of(report);
    let data = serde_json::to_string(&data::of(&grid)).unwrap_or_default();
    let page = Page {
        title: printable(&grid.title()).into_owned(),
        summary: plain(&summary(report)),
        style: include_str!("page.css"),
        script: include_str!("page.js"),
        // Inside a script, only a `<` can end it or begin a comment.
        data: super::style::inert_json(data.replace('<', "\\u003c")),
    };
    // Rendering into a string cannot fail.
    page.render().unwrap_or_default()
}
