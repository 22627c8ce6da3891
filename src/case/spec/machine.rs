//! Seeded files, shims, and the ready-made machines that bundle them.

use schemars::JsonSchema;

use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Mode, Text, decode_fields};

/// A file's text, or its text and mode.
pub type FileText = Either<Text, FileWithMode>;

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct FileWithMode {
    /// The file's text.
    pub content: Text,
    /// Its permission bits; 644 unless written.
    pub mode: Option<Mode>,
}
decode_fields!(FileWithMode: content, mode);

/// A shim's answer to one shape of call. The first that matches is given.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Response {
    /// The exact arguments. `$any` stands for one.
    pub args: Spanned<Vec<Text>>,
    /// Printed as it is, with no newline added.
    pub stdout: Option<Text>,
    /// Printed as it is, with no newline added.
    pub stderr: Option<Text>,
    /// The exit code; 0 unless written.
    pub exit: Option<u8>,
}
decode_fields!(Response: args, stdout, stderr, exit);

/// Files and shims that cases can seed by name. `$name` in a text is the value of that option.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Machine {
    /// What it stands in for.
    #[expect(dead_code, reason = "it is for the reader")]
    pub description: Option<Text>,
    /// Its options and their defaults.
    #[schemars(default)]
    pub options: Entries<Text>,
    /// Its parts. Each is seeded if the options have the values in its `when`.
    pub parts: Spanned<Vec<Part>>,
}
decode_fields!(Machine: description, options, parts);

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Part {
    /// The options' values for which this part is seeded; always, unless written.
    #[schemars(default)]
    pub when: Entries<Text>,
    /// Files in HOME.
    #[schemars(default)]
    pub home: Entries<FileText>,
    /// Files in the project.
    #[schemars(default)]
    pub project: Entries<FileText>,
    /// Fake programs.
    #[schemars(default)]
    pub shims: Entries<Spanned<Vec<Response>>>,
}
decode_fields!(Part: when, home, project, shims);
