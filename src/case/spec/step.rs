//! A stage's steps.

use schemars::JsonSchema;

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Fields, Node, Text, apply, keys};

/// Exactly one action. The target's name and the profile's named steps are actions too.
#[derive(Debug, JsonSchema)]
pub struct Step {
    /// Runs the target with these arguments. It must exit 0.
    pub run: Option<Spanned<Vec<Text>>>,
    /// Which of the profile's actors runs the target.
    pub actor: Option<Text>,
    /// Runs a script with `/bin/sh -e`. It must exit 0.
    pub sh: Option<Text>,
    /// Writes a file of the project.
    pub write: Option<Spanned<Write>>,
    /// Removes a file or folder of the project.
    pub remove: Option<Text>,
    /// The keys that only the profile can explain.
    #[schemars(skip)]
    pub other: Vec<(Text, Node)>,
}

impl Step {}

impl Decode for Step {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let mut fields = Fields::of(node, problems)?;
        Some(Self {
            run: fields.take("run")?,
            actor: fields.take("actor")?,
            sh: fields.take("sh")?,
            write: fields.take("write")?,
            remove: fields.take("remove")?,
            other: fields.rest(),
        })
    }
}

/// A change to one file: `content`, `append` or `replace`. With none, the file is emptied.
#[apply(keys)]
pub struct Write {
    /// The file. Its folders are made.
    pub path: Text,
    /// Its whole new text.
    pub content: Option<Text>,
    /// Text to add to its end.
    pub append: Option<Text>,
    /// One passage to exchange.
    pub replace: Option<Spanned<Replace>>,
}

#[apply(keys)]
pub struct Replace {
    /// Text that the file holds exactly once.
    pub old: Text,
    /// What takes its place.
    pub new: Text,
}
