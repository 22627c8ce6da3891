//! Seeded files, shims, and the ready-made machines that bundle them.

use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Mode, Text, apply, keys};

/// A file's text, or its text and mode.
pub type FileText = Either<Text, FileWithMode>;

#[apply(keys)]
pub struct FileWithMode {
    /// The file's text.
    pub content: Text,
    /// Its permission bits; 644 unless written.
    pub mode: Option<Mode>,
}

/// A shim's answer to one shape of call. The first that matches is given.
#[apply(keys)]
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

/// Files and shims that cases can seed by name. `$name` in a text is the value of that option.
#[apply(keys)]
pub struct Machine {
    /// What it stands in for.
    #[expect(dead_code, reason = "it is for the reader")]
    pub description: Option<Text>,
    /// Its options and their defaults.
    pub options: Entries<Text>,
    /// Its parts. Each is seeded if the options have the values in its `when`.
    pub parts: Spanned<Vec<Part>>,
}

#[apply(keys)]
pub struct Part {
    /// The options' values for which this part is seeded; always, unless written.
    pub when: Entries<Text>,
    /// Files in HOME.
    pub home: Entries<FileText>,
    /// Files in the project.
    pub project: Entries<FileText>,
    /// Fake programs.
    pub shims: Entries<Spanned<Vec<Response>>>,
}
