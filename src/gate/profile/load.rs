//! Finds a profile's YAML and lays it over whatever it extends.

use std::path::{Path, PathBuf};

use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Span, shortest, suggestion};
use crate::base::yaml;
use crate::base::yaml::{Node, mismatch};

/// More steps of `extends` than this can only be a loop.
const LONGEST_CHAIN: usize = 16;

/// The profile that `--target` names.
pub fn load_named(name: &str, problems: &mut Diagnostics) -> Option<Node> {
    let node = find(name, None, problems)?;
    load_written(&node, problems)
}

/// The profile that `target:` names or holds.
pub fn load_written(target: &Node, problems: &mut Diagnostics) -> Option<Node> {
    let mut chain = vec![match target.text() {
        Some(name) => find(name, Some(&target.span), problems)?,
        None => target.clone(),
    }];
    while let Some(base) = chain.last().and_then(|profile| profile.get("extends")).cloned() {
        if chain.len() > LONGEST_CHAIN {
            problems.error(
                &base,
                "the profile extends itself",
                "remove one `extends` from the loop",
            );
            return None;
        }
        let name = base.text().or_else(|| mismatch(&base, "a profile's name or path", problems))?;
        chain.push(find(name, Some(&base.span), problems)?);
    }
    let merged = chain.into_iter().rev().reduce(|base, profile| profile.over(&base))?;
    let format =
        ["check", "report", "format"].into_iter().try_fold(&merged, |node, key| node.get(key));
    match format.and_then(Node::text).and_then(|format| Builtin::Format.source(format)) {
        Some(defaults) => Some(merged.over(&yaml::parse(&defaults, problems)?)),
        None => Some(merged),
    }
}

fn find(name: &str, written_at: Option<&Span>, problems: &mut Diagnostics) -> Option<Node> {
    if let Some(source) = Builtin::Profile.source(name) {
        return yaml::parse(&source, problems);
    }
    let path = shortest(&written_at.map_or(Path::new(""), Span::folder).join(name));
    if path.is_file() {
        return yaml::load(&path, problems);
    }
    let (message, help) = if name.contains(['/', '.']) {
        (
            format!("the profile {} does not exist", path.display()),
            "a profile's path starts at the file that names it".to_owned(),
        )
    } else {
        (format!("unknown target `{name}`"), suggestion(name, Builtin::Profile.names()))
    };
    problems.push(Diagnostic::maybe_at(written_at, message).help(help));
    None
}

pub fn is_builtin(span: &Span) -> bool {
    span.folder() == Path::new("<built-in>")
}

/// The files in which the keys of a merged profile are written.
pub fn files_of(profile: &Node) -> Vec<PathBuf> {
    let spans = profile.entries().unwrap_or_default().iter().map(|(key, _)| &key.span);
    spans.filter(|span| !is_builtin(span)).map(|span| span.source().path().to_owned()).collect()
}
