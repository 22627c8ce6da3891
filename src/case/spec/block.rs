//! The blocks `check`, `fix`, `context` and `commands`, and the parts that blocks share.

use schemars::JsonSchema;

use super::doubts::Doubts;
use super::laws::{HasLaws, Laws};
use super::matcher::Matcher;
use super::xfail::Xfail;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Json, Mode, Nullable, Text, decode_fields, decode_words};
use crate::checks::Surface;

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Check {
    /// Further arguments for the check command.
    #[schemars(default)]
    pub args: Vec<Text>,
    /// How many findings fail.
    pub failing: Option<Spanned<usize>>,
    /// How many findings are only reported.
    pub reporting: Option<Spanned<usize>>,
    /// The exact exit code.
    pub exit: Option<Spanned<u8>>,
    /// Values in the raw report, by JSONPath.
    #[schemars(default)]
    pub json: Entries<Json>,
    /// Whether there must be no finding beyond those in `report`.
    pub exact: Option<Spanned<bool>>,
    /// Findings that must be there. Each entry needs one of its own.
    #[schemars(default)]
    pub report: Vec<Spanned<Matcher>>,
    /// Findings that must not be there.
    #[schemars(default)]
    pub absent: Vec<Spanned<Matcher>>,
    /// A regular expression for the marks in the file itself that say where findings are. There is no other finding.
    pub markers: Option<Spanned<Either<Text, Markers>>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    #[schemars(default)]
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}
decode_fields!(Check: args, failing, reporting, exit, json, exact, report, absent, markers, doubts, xfail; with laws: Laws<Self>);

impl HasLaws for Check {
    const SURFACE: Option<Surface> = Some(Surface::Check);
}

/// With none of `after`, `after_file`, `names` and `omits`, the file must keep its bytes.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Fix {
    /// Arguments in place of the path. `[]` fixes the whole project.
    #[schemars(default)]
    pub args: Nullable<Vec<Text>>,
    /// The file's exact text afterwards.
    pub after: Option<Text>,
    /// A file of the case that holds the exact bytes. It is not copied into the project.
    pub after_file: Option<Text>,
    /// Texts that the file holds afterwards.
    #[schemars(default)]
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    #[schemars(default)]
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// Other paths that the fix changes.
    pub changes: Option<Spanned<Changes>>,
    /// Other paths that keep their bytes.
    #[schemars(default)]
    pub unchanged: Vec<Text>,
    /// How many findings fail in a fresh check afterwards.
    pub failing: Option<Spanned<usize>>,
    /// The exact exit code.
    pub exit: Option<Spanned<u8>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Rules that have no more findings after the fix than before.
    pub adds_none: Option<Spanned<Vec<Text>>>,
    /// A command that prints the same before the fix and after it. It gets the file as `$path`, or else on standard input.
    pub preserves: Option<Spanned<Vec<Text>>>,
    /// Says nothing of the file's new text, so that only the laws are asserted.
    pub may_change: Option<Spanned<bool>>,
    /// Doubts that this block raises on purpose.
    #[schemars(default)]
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}
decode_fields!(Fix: args, after, after_file, names, omits, ignore_case, changes, unchanged, failing, exit,
    adds_none, preserves, may_change, doubts, xfail; with laws: Laws<Self>);

impl HasLaws for Fix {
    const SURFACE: Option<Surface> = Some(Surface::Fix);
}

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Context {
    /// Texts that the context holds, or rules that it lists.
    #[schemars(default)]
    pub names: Vec<Text>,
    /// Texts that it does not hold, or rules that it does not list.
    #[schemars(default)]
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    #[schemars(default)]
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}
decode_fields!(Context: names, omits, ignore_case, doubts, xfail; with laws: Laws<Self>);

impl HasLaws for Context {
    const SURFACE: Option<Surface> = Some(Surface::Context);
}

/// Any other command of the target.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Command {
    /// The target's arguments.
    pub args: Spanned<Vec<Text>>,
    /// Its standard input, which is otherwise empty.
    pub stdin: Option<Text>,
    /// The exit code; 0 unless written.
    pub exit: Option<Spanned<u8>>,
    pub stdout: Option<Spanned<TextTests>>,
    pub stderr: Option<Spanned<TextTests>>,
    /// Every path of the project and of HOME (`~/`) that changes.
    pub changes: Option<Spanned<Changes>>,
    /// Whether a second run changes nothing.
    pub converges: Option<Spanned<Converges>>,
    /// The exact calls that each named shim gets. `$any` stands for one argument.
    #[schemars(default)]
    pub calls: Calls,
    /// Doubts that this block raises on purpose.
    #[schemars(default)]
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}
decode_fields!(Command: args, stdin, exit, stdout, stderr, changes, converges, calls, doubts, xfail);

pub type Calls = Entries<Vec<Vec<Text>>>;

/// What a text must be like.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct TextTests {
    /// Texts that it holds.
    #[schemars(default)]
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    #[schemars(default)]
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// The whole text.
    pub equals: Option<Text>,
    /// A regular expression that is found in it. `^` and `$` match at each line.
    pub matches: Option<Text>,
}
decode_fields!(TextTests: names, omits, ignore_case, equals, matches);

pub type Changes = Entries<Either<Verb, Spanned<FileTests>>>;

#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Verb {
    Created,
    Modified,
    Removed,
}
decode_words!(Verb: "created" => Created, "modified" => Modified, "removed" => Removed);

/// What a file must be like afterwards.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct FileTests {
    /// Its exact text.
    pub after: Option<Text>,
    /// Texts that it holds.
    #[schemars(default)]
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    #[schemars(default)]
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// Its permission bits.
    pub mode: Option<Mode>,
}
decode_fields!(FileTests: after, names, omits, ignore_case, mode);

pub type Converges = Either<bool, SecondRun>;

/// A second run changes nothing, and is like this.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SecondRun {
    /// What it prints.
    pub stdout: Option<Spanned<TextTests>>,
    /// Folders that are compared by the names of their entries alone, and left out of `changes`.
    #[schemars(default)]
    pub journal: Vec<Text>,
}
decode_fields!(SecondRun: stdout, journal);

/// Markers that do not stand on their finding's line.
#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Markers {
    /// A regular expression whose named groups are a finding's fields.
    pub pattern: Text,
    /// Where the finding is, counted from the marker: `+1` is the next line.
    pub line: Option<Text>,
}

decode_fields!(Markers: pattern, line);
