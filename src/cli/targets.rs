//! `gateproof targets`.

use std::fmt::Write as _;

use super::{Exit, Failure, console};
use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostic, Diagnostics, suggestion};
use crate::base::yaml;
use crate::base::yaml::Node;

#[derive(clap::Args)]
pub struct Args {
    /// Print this profile's YAML, to read or to copy
    name: Option<String>,
}

pub fn main(args: &Args) -> Result<Exit, Failure> {
    let text = match &args.name {
        None => listing(),
        Some(name) => {
            let unknown = || {
                Diagnostic::new(format!("unknown target `{name}`"))
                    .help(suggestion(name, Builtin::Profile.names()))
            };
            Builtin::Profile.source(name).ok_or_else(unknown)?.text().to_owned()
        }
    };
    console::data(&text).map(|()| Exit::Success)
}

fn listing() -> String {
    let mut text = String::new();
    for name in Builtin::Profile.names() {
        let Some(profile) = Builtin::Profile
            .source(name)
            .and_then(|source| yaml::parse(&source, &mut Diagnostics::default()))
        else {
            continue;
        };
        let surfaces: Vec<_> = ["check", "fix", "context", "hook"]
            .into_iter()
            .filter(|surface| profile.get(surface).is_some())
            .collect();
        let description = profile.get("description").and_then(Node::text).unwrap_or_default();
        let _ = writeln!(text, "{name:<18} {:<26} {description}", surfaces.join(", "));
    }
    text
}
