//! The files in which an agent may find hooks.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::Package;
use crate::base::diagnostic::{Diagnostic, Source, Span, tidy};
use crate::base::yaml;
use crate::base::yaml::{Kind, Node};
use crate::workspace::Layout;

#[derive(Clone, Copy, Debug)]
pub struct Files<'a> {
    pub project: Option<&'a Path>,
    /// With it, the files are a workspace's, and messages name them as a case does.
    pub home: Option<&'a Path>,
    pub plugin: Option<&'a Package>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    Toml,
}

impl<'a> Files<'a> {
    pub fn of_workspace(layout: &'a Layout, plugin: Option<&'a Package>) -> Self {
        Self { project: Some(layout.project()), home: Some(layout.home()), plugin }
    }

    /// Where `name` is, if it exists. It starts at the project, or with `~/`.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = match name.strip_prefix("~/") {
            Some(in_home) => self.home?.join(in_home),
            None => self.project?.join(name),
        };
        path.exists().then_some(path)
    }

    /// The names of what is in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.find(folder).and_then(|path| fs::read_dir(path).ok()).into_iter();
        let name = |entry: fs::DirEntry| format!("{folder}/{}", entry.file_name().display());
        let mut names: Vec<_> = entries.flatten().flatten().map(name).collect();
        names.sort();
        names
    }

    pub fn read(&self, name: &str, syntax: Syntax) -> Option<Result<Node, Diagnostic>> {
        let path = self.find(name)?;
        let shown = if self.home.is_some() { name.into() } else { tidy(&path) };
        Some(read(&path, &shown, syntax))
    }

    pub fn read_of_plugin(&self, name: &str) -> Option<Result<Node, Diagnostic>> {
        let path = tidy(&self.plugin?.folder.join(name));
        path.is_file().then(|| read(&path, &path, Syntax::Json))
    }
}

fn read(path: &Path, shown: &Path, syntax: Syntax) -> Result<Node, Diagnostic> {
    let source = Source::new(shown, yaml::read_source(path)?.text());
    let has_mark =
        fs::read(path).is_ok_and(|bytes| encoding_rs::Encoding::for_bom(&bytes).is_some());
    match syntax {
        Syntax::Toml => read_toml(&source),
        _ if has_mark => Err(Diagnostic::at(&source.span(0..0), "the file has a byte order mark")
            .help("save it as UTF-8 without one")),
        Syntax::Json => yaml::parse_json(&source),
        Syntax::JsonWithComments => {
            yaml::parse_json(&Source::new(shown, without_comments(source.text())))
        }
    }
}

/// Blanks stand where the comments were, so that all else keeps its place.
fn without_comments(text: &str) -> String {
    let blanked = json_comments::CommentSettings::c_style().strip_comments(text.as_bytes());
    let kept = |(byte, was)| if was == b'\n' { was } else { byte };
    let bytes = std::io::BufReader::new(blanked).bytes().map_while(Result::ok);
    String::from_utf8_lossy(&Vec::from_iter(bytes.zip(text.bytes()).map(kept))).into_owned()
}

fn read_toml(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    let table = DeTable::parse(source.text()).map_err(|error| {
        let message = format!("the file is not TOML: {}", error.message());
        Diagnostic::at(&source.span(error.span().unwrap_or_default()), message)
    })?;
    Ok(node_of(&DeValue::Table(table.into_inner()), &source.span(0..0)))
}

fn node_of(value: &DeValue<'_>, span: &Span) -> Node {
    let inner = |value: &toml::Spanned<DeValue<'_>>| {
        node_of(value.get_ref(), &span.source().span(value.span()))
    };
    match value {
        DeValue::String(text) => Node::implied_text(span, text),
        DeValue::Array(items) => Node::implied_list(span, items.iter().map(inner)),
        DeValue::Table(table) => Node::implied_map(
            span,
            table.iter().map(|(key, value)| (&**key.get_ref(), inner(value))),
        ),
        _ => Node::implied(span, Kind::Scalar { text: span.text().into(), plain: true }),
    }
}
